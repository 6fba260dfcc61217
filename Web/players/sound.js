// The browser's audio element, kept playing through dropouts and past files that it cannot decode.

import { announce } from "../core/events.js";
import { isStream } from "../core/music.js";
import { hasDownloads, send } from "../core/mpd.js";
import { LONGEST_JOINED, allowsGapless, makeGapless } from "./gapless.js";
import { makeNextSong } from "./next-song.js";
import { noteSlowLink, settings } from "./quality.js";
import { addressesOf, detailsOf, downloaded, fetchWhole } from "./sources.js";

/** @typedef {import("./types.js").Song} Song */
/** @typedef {import("./sources.js").Source} Source */
/**
 * @typedef {object} Listeners
 * @property {() => void} onPlay
 * @property {() => void} onPause
 * @property {(seconds: number) => void} onHeard So much more has played. What a seek passes over has not.
 * @property {() => void} onEnd
 * @property {(song: Song) => void} onFailure
 * @property {() => void} onUnreachable The song cannot begin until the server is back.
 */
/**
 * One song's time in the element.
 * @typedef {object} Turn
 * @property {Song} song
 * @property {Source | null} source Null until it is known whether the device has the song.
 * @property {number} failures The attempts that have played nothing, though the server was there.
 * @property {number} heard In seconds, during the latest attempt.
 * @property {boolean} [hasLostServer] During the latest attempt.
 * @property {number} askedAt When the latest attempt began.
 * @property {boolean} hasBegun
 * @property {AbortController} ending
 */

/** In milliseconds: how long the sound may stay away before it is asked for anew, and the pause between tries. */
const LONGEST_STALL = 8000;
const RETRY = 1500;
/** A disk or a station may take 20 seconds to wake, after which the server gives up on it. */
const SLOWEST_START = 22000;
/** In seconds. A stream that ends this much too soon has broken off. */
const EARLY_END = 2;

/** @param {Listeners} listeners */
export function makeSound({ onPlay, onPause, onHeard, onEnd, onFailure, onUnreachable }) {
  const audio = document.body.appendChild(new Audio());
  const gapless = makeGapless(audio, applyVolume);
  const nextSong = makeNextSong(joinNext);
  /** @type {Turn | null} */
  let turn = null;
  /** @type {Song | null} */
  let following = null;
  let isWanted = false;
  let isStalled = false;
  let time = 0;
  let volume = 100;
  let usesAlbumGain = true;
  let timer = 0;
  /** iOS keeps the volume to its buttons, and may say so only after a moment. */
  let hasVolume = true;
  const probe = Object.assign(new Audio(), { volume: 0.5 });
  setTimeout(() => (hasVolume = probe.volume !== 1));

  function applyVolume() {
    const { albumgain, trackgain } = (settings().evensLoudness && turn && turn.source && turn.source.details) || {};
    const decibels = Number((usesAlbumGain ? albumgain || trackgain : trackgain || albumgain) || 0);
    // An element cannot amplify.
    const level = (volume / 100) ** 2 * Math.min(1, 10 ** (decibels / 20));
    gapless.setVolume(level);
    audio.volume = gapless.isSounding() ? 0 : level;
  }

  function leaveGapless() {
    gapless.stop();
    applyVolume();
  }

  /** @param {Turn} own */
  async function findSource(own) {
    const found = await downloaded(own.song);
    const source = found || { blob: null, details: settings().evensLoudness ? await detailsOf(own.song) : {} };
    if (own !== turn) return;
    own.source = source;
    if (isWanted) start();
  }

  /** @param {Turn} own */
  function addressesToTry({ song, source }) {
    const fromServer = addressesOf(song);
    // The last gets a second try, since the first may have met the end of a dropout.
    return [...(source && source.blob ? [source.blob] : []), ...fromServer, ...fromServer.slice(-1)];
  }

  function start() {
    if (!turn) return;
    // Without a reason to wait, the song starts within the tap, as browsers want.
    if (!turn.source && (hasDownloads() || settings().evensLoudness)) return void findSource(turn);
    const sound = addressesToTry(turn)[turn.failures];
    turn.heard = 0;
    turn.askedAt = performance.now();
    turn.hasLostServer = false;
    release();
    audio.src = typeof sound === "string" ? sound : URL.createObjectURL(sound);
    if (isStream(turn.song.uri)) time = 0;
    else if (time > 0) audio.currentTime = time;
    applyVolume();
    if (isWanted) play();
  }

  function play() {
    watchForStall();
    // A file that fails raises an error event too; a browser that wants a tap first does not.
    audio.play().catch((error) => error.name === "NotAllowedError" && pause());
  }

  function release() {
    clearTimeout(timer);
    if (audio.src.startsWith("blob:")) URL.revokeObjectURL(audio.src);
  }

  function unload() {
    release();
    audio.removeAttribute("src");
    audio.load();
  }

  function resume() {
    isWanted = true;
    if (turn && turn.failures >= addressesToTry(turn).length) turn.failures = 0;
    if (!audio.getAttribute("src") || audio.error) start();
    else play();
    announce("playback");
  }

  function pause() {
    isWanted = false;
    isStalled = false;
    clearTimeout(timer);
    leaveGapless();
    audio.pause();
    noteTime();
    // A station goes on with what it broadcasts then.
    if (turn && isStream(turn.song.uri)) unload();
    onPause();
    announce("playback");
  }

  function noteTime() {
    if (audio.readyState === 0 || !turn) return;
    const passed = audio.currentTime - time;
    time = audio.currentTime;
    if (passed <= 0 || audio.seeking) return;
    turn.heard += passed;
    turn.hasBegun = true;
    if (isWanted) watchForStall();
    setStalled(false);
    onHeard(passed);
  }

  /** @param {boolean} value */
  function setStalled(value) {
    if (isStalled === value) return;
    isStalled = value;
    announce("playback");
  }

  function watchForStall() {
    clearTimeout(timer);
    timer = setTimeout(() => recover({ isFault: false }), LONGEST_STALL);
  }

  /** @param {{ isFault: boolean }} cause Whether the browser has given up, rather than still waiting. */
  async function recover({ isFault }) {
    const own = turn;
    if (!own || !isWanted) return;
    const source = audio.src;
    const before = time;
    clearTimeout(timer);
    leaveGapless();
    setStalled(true);
    const isServerThere = source.startsWith("blob:") || (await send([["ping"]]).then(Boolean, () => false));
    if (own !== turn || !isWanted || source !== audio.src) return;
    // It plays again, or the user has gone elsewhere in it.
    if (time !== before) return watchForStall();
    if (!isServerThere) {
      own.hasLostServer = true;
      timer = setTimeout(() => recover({ isFault: false }), RETRY);
      if (!own.hasBegun) onUnreachable();
      return;
    }
    const isSilent = !isFault && !own.hasLostServer && own.heard === 0;
    if (isSilent && performance.now() - own.askedAt < SLOWEST_START) return watchForStall();
    if (!isFault && !own.hasLostServer) noteSlowLink();
    if (isSilent || (isFault && own.heard < EARLY_END)) own.failures += 1;
    if (own.failures < addressesToTry(own).length) start();
    // A file may be shorter than its header says.
    else if (own.hasBegun && !isStream(own.song.uri)) onEnd();
    else onFailure(own.song);
  }

  function joinNext() {
    const own = turn;
    const source = following && nextSong.sourceOf(following);
    if (!allowsGapless || !own || !following || !source || !source.blob || audio.paused || !usesAlbumGain) return;
    const { song } = own;
    const isSameAlbum = song.album !== "" && song.album === following.album;
    if (!isSameAlbum || Math.max(song.duration, following.duration) > LONGEST_JOINED) return;
    async function whole() {
      if (own && !(own.source && own.source.blob))
        own.source = (await fetchWhole(song, own.ending.signal)) || own.source;
      return own && own.source && own.source.blob;
    }
    // Opus always decodes at 48 kHz, whatever it was made from.
    const rate =
      source.blob.type === "audio/ogg" && source.details.suffix !== "ogg" ? 48000 : parseInt(source.details.Format);
    gapless
      .join({ uri: song.uri, whole }, { uri: following.uri, blob: source.blob }, rate || 44100)
      .catch((error) => console.info("The songs are not joined", error));
  }

  audio.addEventListener("error", () => recover({ isFault: true }));
  audio.addEventListener("ended", () => {
    noteTime();
    const isFromServer = !audio.src.startsWith("blob:");
    const hasBrokenOff = turn && isFromServer && (isStream(turn.song.uri) || time < turn.song.duration - EARLY_END);
    if (hasBrokenOff) recover({ isFault: true });
    else onEnd();
  });
  for (const name of ["timeupdate", "seeking"]) audio.addEventListener(name, noteTime);
  audio.addEventListener("waiting", () => isWanted && !gapless.isSounding() && setStalled(true));
  audio.addEventListener("playing", () => {
    setStalled(false);
    nextSong.expect(following);
    joinNext();
  });
  // The system pauses it too, as when headphones are pulled out.
  audio.addEventListener(
    "pause",
    () => audio.paused && !audio.ended && !audio.error && audio.readyState > 0 && pause(),
  );
  audio.addEventListener("play", () => {
    isWanted = true;
    onPlay();
  });
  audio.addEventListener("seeked", joinNext);
  for (const name of ["play", "seeked"]) audio.addEventListener(name, () => announce("playback"));

  return {
    resume,
    pause,
    /** For when the settings have changed. */
    async applySettings() {
      const own = turn;
      if (own && !(own.source && own.source.details.file)) {
        own.source = { blob: own.source && own.source.blob, details: await detailsOf(own.song) };
      }
      applyVolume();
    },
    /** Whether the song has ended or failed. */
    isOver: () => audio.ended || audio.error !== null,
    state: () => ({ isPlaying: isWanted, isStalled, elapsed: time, volume: hasVolume ? volume : null }),
    /** @param {number} value */
    setVolume(value) {
      volume = value;
      applyVolume();
      announce("playback");
    },
    /** @param {number} seconds */
    seek(seconds) {
      leaveGapless();
      time = seconds;
      audio.currentTime = seconds;
    },
    /**
     * @param {Song | null} song The one that will follow, if it is to play at once.
     * @param {boolean} isInOrder Whether songs are played in the order of their list.
     */
    expect(song, isInOrder) {
      usesAlbumGain = isInOrder;
      applyVolume();
      if (song === following) return;
      following = song;
      gapless.forgetNext();
      if (isWanted && !audio.paused) nextSong.expect(song);
      joinNext();
    },
    /**
     * @param {Song | null} song
     * @param {{ plays: boolean, from?: number }} how
     */
    load(song, { plays, from = 0 }) {
      const joinedAt = song && plays && audio.ended ? gapless.moveOn(song.uri) : null;
      if (joinedAt === null) gapless.stop();
      if (turn) turn.ending.abort();
      const source = song && nextSong.sourceOf(song);
      turn = song && {
        song,
        source,
        failures: 0,
        heard: 0,
        askedAt: 0,
        hasBegun: false,
        ending: new AbortController(),
      };
      following = null;
      isWanted = plays && song !== null;
      isStalled = false;
      time = joinedAt === null ? from : joinedAt;
      unload();
      if (!source) nextSong.expect(null);
      if (isWanted) start();
      announce("playback");
    },
  };
}
