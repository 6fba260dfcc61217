// All that the server knows about a song.

import { h } from "../core/dom.js";
import { clock, day, dotted, legible } from "../core/format.js";
import { ask, fields } from "../core/mpd.js";
import { opinionOf } from "../core/opinions.js";
import { button } from "./controls.js";
import { caption, cover } from "./covers.js";
import { showDialog } from "./dialogs.js";

/** @typedef {[label: string, value: string | undefined]} Fact */

/** By their names in the protocol. */
const TAG_LABELS = {
  AlbumArtist: "Album artist",
  Composer: "Composer",
  Work: "Work",
  Conductor: "Conductor",
  Performer: "Performer",
  Genre: "Genre",
  Date: "Date",
  OriginalDate: "First released",
  Disc: "Disc",
  Track: "Track",
  Label: "Label",
  Comment: "Comment",
};
/** @type {Record<string, string>} */
const CHANNELS = { 1: "mono", 2: "stereo" };

/** @param {string} format As MPD writes it: "44100:16:2", with "f" for the floats of lossy codecs. */
function soundFormat(format) {
  const [rate, bits, channels] = format.split(":");
  if (!channels) return format;
  return dotted(
    `${Number(rate) / 1000} kHz`,
    Number(bits) > 0 && `${bits} bit`,
    CHANNELS[channels] || `${channels} channels`,
  );
}

/** @param {number} bytes */
const fileSize = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/**
 * @param {import("../core/mpd.js").Fields} details
 * @returns {Fact[]}
 */
function fileFacts({ file, path, suffix = "", Format = "", bitrate, size, duration, trackgain, albumgain }) {
  /** @param {string} gain */
  const decibels = (gain) => `${parseFloat(gain).toFixed(1)} dB`;
  return [
    ["Length", clock(Number(duration))],
    ["Format", dotted(suffix.toUpperCase(), soundFormat(Format))],
    ["Bit rate", Number(bitrate) > 0 ? `${bitrate} kbit/s` : ""],
    ["Size", size && fileSize(Number(size))],
    ["Track gain", trackgain && decibels(trackgain)],
    ["Album gain", albumgain && decibels(albumgain)],
    ["Path", path || file],
  ];
}

/** @param {Fact[]} facts */
function factList(facts) {
  const known = facts.flatMap(([label, value]) => (value ? [h("dt", {}, label), h("dd", {}, legible(value))] : []));
  return known.length > 0 && h("dl", {}, ...known);
}

/** @param {import("../core/music.js").Song} song */
export async function showSongDetails(song) {
  const [reply, opinion] = await Promise.all([
    ask("songdetails", song.uri),
    opinionOf({ kind: "song", key: song.uri }),
  ]);
  const details = fields(reply);
  /** @param {string} tag */
  const valuesOf = (tag) => reply.flatMap(([key, value]) => (key === tag ? [value] : [])).join(", ");
  await showDialog("Details", "question details", (answer) => [
    h("header", {}, cover(song.uri, song.album, 400), caption(song.title, dotted(song.artist, song.album))),
    factList(Object.entries(TAG_LABELS).map(([tag, label]) => [label, valuesOf(tag)])),
    factList([
      ["Plays", String(opinion.plays)],
      ["Skips", opinion.skips > 0 ? String(opinion.skips) : ""],
      ["Last played", opinion.lastPlayed && day(opinion.lastPlayed)],
      ["Added", details.Added && day(details.Added)],
    ]),
    factList(fileFacts(details)),
    h(
      "footer",
      {},
      button(null, "Done", () => answer(null)),
    ),
  ]);
}
