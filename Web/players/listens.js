// Tells the server what this device plays: for the history, and for the place in songs that resume.

import { isOffline } from "../core/events.js";
import { Unreachable, askUnprompted, fields } from "../core/mpd.js";
import { report, sendReports } from "../core/reports.js";
import { recall, remember } from "../core/storage.js";
import { lastingName } from "./sources.js";

/**
 * One song's turn. It lasts across reloads, so that the server counts its parts as one play.
 * @typedef {object} Listen
 * @property {string} uri
 * @property {number} started In Unix seconds. Zero until the song plays.
 * @property {number} heard In seconds.
 * @property {number} elapsed Where the song was when this was last saved.
 * @property {boolean} resumes Whether the server keeps a place in the song.
 * @property {number} storedPlace The last that the server has had, or is about to be told.
 * @property {boolean} isPlaceChosen Whether the user has gone to a place that the server does not have yet.
 */

const BOOKMARK_INTERVAL = 10;
/** Places that are fewer seconds apart are the same. */
const SAME_PLACE = 1;

/**
 * @param {string} uri
 * @returns {Listen}
 */
const newListen = (uri, from = 0) => ({
  uri,
  started: 0,
  heard: 0,
  elapsed: from,
  resumes: false,
  storedPlace: 0,
  isPlaceChosen: from > 0,
});

/**
 * @param {string} firstURI Of the song that the page opens with, or empty.
 * @param {{ elapsed: () => number, seek: (seconds: number) => unknown }} sound
 */
export function trackListens(firstURI, sound) {
  let listen = recall("deviceListen", newListen(firstURI));
  if (listen.uri !== firstURI) listen = newListen(firstURI);
  /** False for a song that an earlier visit left, until it plays again. */
  let hasPlayed = false;

  /** Whether the server, being away, has yet to say if the song resumes. */
  let isUnanswered = false;

  const save = () => remember("deviceListen", listen);

  function bookmark() {
    const place = sound.elapsed();
    listen.elapsed = place;
    // A page that has stood still must not undo what another device has stored since.
    if (listen.resumes && Math.abs(place - listen.storedPlace) >= SAME_PLACE) {
      report(`place ${listen.uri}`, "bookmark", lastingName(listen.uri), place.toFixed(3));
      listen.storedPlace = place;
      listen.isPlaceChosen = false;
    }
    save();
  }

  /** The song is playing already, since a browser lets it start only at a tap. */
  async function goToStoredPlace() {
    const own = listen;
    if (!isOffline()) await sendReports();
    isUnanswered = false;
    // A guest may not ask.
    const answer = await askUnprompted("listening", own.uri).then(fields, (error) => {
      isUnanswered = own === listen && error instanceof Unreachable;
      return null;
    });
    if (own !== listen || !answer || answer.resumes !== "1") return;
    const place = Number(answer.elapsed);
    const hasMoved = place > 0 && Math.abs(place - own.storedPlace) >= SAME_PLACE;
    own.resumes = true;
    own.storedPlace = place;
    if (hasMoved && !own.isPlaceChosen) sound.seek(place);
    own.isPlaceChosen = false;
    bookmark();
  }

  function reportSoFar(isSkipped = false) {
    bookmark();
    if (!listen.started) return;
    const { uri, started, heard } = listen;
    const outcome = [started, heard.toFixed(3), ...(isSkipped ? ["skipped"] : [])];
    report(`play ${started} ${uri}`, "listened", lastingName(uri), ...outcome);
  }

  return {
    /** Where the last visit left the first song. */
    firstPlace: listen.elapsed,
    onPlay() {
      if (!listen.uri) return;
      // During a pause, another device may have gone on with the song.
      if (!hasPlayed || listen.resumes) goToStoredPlace();
      hasPlayed = true;
      listen.started = listen.started || Math.floor(Date.now() / 1000);
    },
    /** @param {number} seconds */
    onHeard(seconds) {
      const intervals = Math.floor(listen.heard / BOOKMARK_INTERVAL);
      listen.heard += seconds;
      if (listen.heard < (intervals + 1) * BOOKMARK_INTERVAL) return;
      bookmark();
      if (isUnanswered) goToStoredPlace();
    },
    onSeek() {
      listen.isPlaceChosen = true;
      bookmark();
    },
    bookmark,
    /** For a song that may go on later. */
    suspend: () => reportSoFar(),
    /**
     * Ends the song's turn. Call it before the sound changes.
     * @param {string} uri Of the next song. Empty for none, and for a station.
     * @param {{ isByUser: boolean, from: number }} how
     */
    moveOn(uri, { isByUser, from }) {
      reportSoFar(isByUser && hasPlayed && uri !== "" && uri !== listen.uri);
      listen = newListen(uri, from);
      hasPlayed = false;
      isUnanswered = false;
      save();
    },
  };
}
