// Hearts, stars and places while the server is away. A change shows at once, and is reported when the server is back.

import { announce } from "../core/events.js";
import { fields } from "../core/mpd.js";
import { report, waitingReports } from "../core/reports.js";
import { write } from "./database.js";

/** @typedef {import("../core/mpd.js").Reply} Reply */
/** @typedef {import("./library.js").Library} Library */

const NO_OPINION = { loved: "0", stars: "0", plays: "0", skips: "0" };

/**
 * @param {Library} library
 * @param {string} kind
 * @param {string} id
 * @returns {import("../core/mpd.js").Fields}
 */
export const opinionOf = ({ opinions }, kind, id) => ({
  ...NO_OPINION,
  ...fields(opinions.get(`${kind} ${id}`) || []),
});

/**
 * A song that is not downloaded goes by its address.
 * @param {Library} library
 * @param {string} kind
 * @param {string} key
 */
function identify({ songsByName }, kind, key) {
  const song = kind === "song" && songsByName.get(key);
  return song ? { id: song.id, name: `song://${song.id}` } : { id: key, name: key };
}

/**
 * @param {"love" | "rate"} command
 * @param {"loved" | "stars"} field
 * @returns {import("./answers.js").Answer}
 */
const change = (command, field) => async (library, kind, key, value) => {
  const { id, name } = identify(library, kind, key);
  report(`${command} ${kind} ${id}`, command, kind, name, value);
  const opinion = { id: `${kind} ${id}`, lines: Object.entries({ ...opinionOf(library, kind, id), [field]: value }) };
  library.opinions.set(opinion.id, opinion.lines);
  announce("sticker");
  await write("opinions", [opinion]);
  return [];
};

/**
 * In seconds; zero for none. This device's own is later than the server's.
 * @param {Library} library
 * @param {import("./library.js").Song} song
 */
function placeIn(library, song) {
  const own = waitingReports().find(({ topic }) => topic === `place ${song.uri}`);
  const place = Number(own ? own.command[2] : opinionOf(library, "place", song.id).elapsed) || 0;
  return song.tags.resumes && place < Number(song.tags.duration) - 5 ? place : 0;
}

/** @type {Record<string, import("./answers.js").Answer>} */
export const OPINION_COMMANDS = {
  love: change("love", "loved"),
  rate: change("rate", "stars"),
  opinions: (library, kind, ...keys) =>
    keys.flatMap((item) => Object.entries({ item, ...opinionOf(library, kind, identify(library, kind, item).id) })),
  bookmarks: (library) =>
    library.songs
      .filter((song) => song.tags.resumes && placeIn(library, song) > 0)
      .flatMap((song) => [...song.details, ...Object.entries({ elapsed: String(placeIn(library, song)) })]),
  listening(library, uri) {
    const song = library.songsByName.get(uri);
    return song && song.tags.resumes ? Object.entries({ resumes: "1", elapsed: String(placeIn(library, song)) }) : [];
  },
};
