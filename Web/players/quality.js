// In which form this device takes a song.

import { address } from "../core/mpd.js";
import { recall, remember } from "../core/storage.js";

/** @typedef {"original" | "high" | "low"} Quality */
/**
 * @typedef {object} Settings
 * @property {Quality | "automatic"} streaming
 * @property {Quality} downloads
 * @property {boolean} evensLoudness Whether ReplayGain is applied.
 */

/** In kilobits per second. What the browser cannot play comes at the first of these. */
const LIMITS = {
  original: { mp3: 320, opus: 192 },
  high: { mp3: 256, opus: 160 },
  low: { mp3: 128, opus: 80 },
};
const OPUS = 'audio/ogg; codecs="opus"';
const AAC = 'audio/mp4; codecs="mp4a.40.2"';
/** @type {Map<string, string>} */
const TYPES = new Map([
  ["flac", "audio/flac"],
  ["mp3", "audio/mpeg"],
  ["m4a", AAC],
  ["m4b", AAC],
  ["mp4", AAC],
  ["aac", "audio/aac"],
  ["ogg", 'audio/ogg; codecs="vorbis"'],
  ["oga", 'audio/ogg; codecs="vorbis"'],
  ["opus", OPUS],
  ["wav", "audio/wav"],
]);
/** In seconds. A longer download comes as MP3, the one transcode that can go on where it broke off. */
const LONGEST_OPUS = 20 * 60;
/** For so many milliseconds after the sound has failed to keep up, songs come smaller. */
const CAUTION = 10 * 60 * 1000;

const probe = new Audio();
let lastStall = -Infinity;

/** @returns {Settings} */
export const settings = () => ({
  streaming: "automatic",
  downloads: "high",
  evensLoudness: false,
  ...recall("sound", {}),
});

/** @param {Partial<Settings>} change */
export const changeSettings = (change) => remember("sound", { ...settings(), ...change });

export function noteSlowLink() {
  lastStall = performance.now();
}

/** @returns {Quality} */
function streamingQuality() {
  const { streaming } = settings();
  if (streaming !== "automatic") return streaming;
  // Only some browsers tell what kind of network they are on.
  const { connection = {} } = /** @type {{ connection?: { type?: string, saveData?: boolean } }} */ (navigator);
  const isMetered = connection.type === "cellular" || connection.saveData;
  return isMetered || performance.now() - lastStall < CAUTION ? "low" : "original";
}

/**
 * @param {string} uri
 * @param {string} format As MPD gives it, if it is known.
 */
function canPlayFile(uri, format = "") {
  const type = TYPES.get(uri.replace(/.*\./s, "").toLowerCase());
  // These files may hold Apple Lossless too, which does not decode to floats.
  const isLossless = type === AAC && format !== "" && !format.includes(":f:");
  return type !== undefined && probe.canPlayType(isLossless ? 'audio/mp4; codecs="alac"' : type) !== "";
}

/**
 * The addresses to try, in turn. Transcodes are MP3, since a browser can seek in no other before it has all of it.
 * @param {import("./types.js").Song} song
 */
export function streamAddresses({ uri, isPart }) {
  const quality = streamingQuality();
  const kilobits = String(LIMITS[quality].mp3);
  const transcode = address("audio", { uri, format: "mp3", kilobits });
  if (isPart || !canPlayFile(uri)) return [transcode];
  // With a limit alone, the server sends a file that is within it as it is.
  return [address("audio", quality === "original" ? { uri } : { uri, kilobits }), transcode];
}

/** @param {string} uri */
export const stationAddress = (uri) =>
  address("radio", streamingQuality() === "low" ? { uri, kilobits: String(LIMITS.low.mp3) } : { uri });

/**
 * @param {import("../core/mpd.js").Fields} song As `songdetails` has it.
 * @param {Quality} quality
 */
export function downloadAddress(song, quality) {
  const uri = `song://${song.songid}`;
  const isSmallEnough = quality === "original" || Number(song.bitrate) <= LIMITS[quality].mp3;
  if (isSmallEnough && !("Range" in song) && canPlayFile(song.file, song.Format)) return address("audio", { uri });
  const format = probe.canPlayType(OPUS) === "probably" && Number(song.duration) <= LONGEST_OPUS ? "opus" : "mp3";
  return address("audio", { uri, format, kilobits: String(LIMITS[quality][format]) });
}
