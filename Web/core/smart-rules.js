// The rules of smart playlists, in the JSON of .nsp files, and the part of that which the editor can show.

import { ask, fields } from "./mpd.js";
import { range, songsIn } from "./music.js";

/** @typedef {Record<string, unknown>} Rule As it stands in the file. */
/** @typedef {"text" | "number" | "date" | "flag" | "playlist"} FieldKind */
/** @typedef {"text" | "number" | "date" | "days" | "numbers" | "dates" | "flag"} Operand The plurals are ranges. */
/** @typedef {{ field: string, operator: string, value: unknown }} Condition */
/** @typedef {{ match: "all" | "any", rules: Rule[] }} Group */

/** @type {Record<string, { label: string, kind: FieldKind }>} */
export const FIELDS = {
  title: { label: "Title", kind: "text" },
  artist: { label: "Artist", kind: "text" },
  album: { label: "Album", kind: "text" },
  albumartist: { label: "Album artist", kind: "text" },
  composer: { label: "Composer", kind: "text" },
  genre: { label: "Genre", kind: "text" },
  comment: { label: "Comment", kind: "text" },
  year: { label: "Year", kind: "number" },
  loved: { label: "Favourite", kind: "flag" },
  rating: { label: "Stars", kind: "number" },
  playcount: { label: "Plays", kind: "number" },
  skipcount: { label: "Skips", kind: "number" },
  lastplayed: { label: "Last played", kind: "date" },
  dateadded: { label: "Date added", kind: "date" },
  duration: { label: "Length in seconds", kind: "number" },
  bpm: { label: "Beats per minute", kind: "number" },
  bitrate: { label: "Bit rate", kind: "number" },
  filetype: { label: "File type", kind: "text" },
  filepath: { label: "Path", kind: "text" },
  compilation: { label: "Compilation", kind: "flag" },
  // `inPlaylist` names a playlist under this key.
  id: { label: "Playlist", kind: "playlist" },
};

/** @type {Record<FieldKind, Record<string, { label: string, operand: Operand }>>} */
export const OPERATORS = {
  text: {
    contains: { label: "contains", operand: "text" },
    notContains: { label: "does not contain", operand: "text" },
    is: { label: "is", operand: "text" },
    isNot: { label: "is not", operand: "text" },
    startsWith: { label: "begins with", operand: "text" },
    endsWith: { label: "ends with", operand: "text" },
  },
  number: {
    is: { label: "is", operand: "number" },
    isNot: { label: "is not", operand: "number" },
    gt: { label: "is more than", operand: "number" },
    lt: { label: "is less than", operand: "number" },
    inTheRange: { label: "is in the range", operand: "numbers" },
  },
  date: {
    inTheLast: { label: "is in the last", operand: "days" },
    notInTheLast: { label: "is not in the last", operand: "days" },
    after: { label: "is after", operand: "date" },
    before: { label: "is before", operand: "date" },
    inTheRange: { label: "is in the range", operand: "dates" },
  },
  flag: { is: { label: "is", operand: "flag" } },
  playlist: {
    inPlaylist: { label: "is", operand: "text" },
    notInPlaylist: { label: "is not", operand: "text" },
  },
};

/** @param {unknown} value */
const isDay = (value) => typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value);
/** @param {unknown} value */
const isNumber = (value) => typeof value === "number";

/** @type {Record<Operand, (value: unknown) => boolean>} */
const FITS = {
  text: (value) => typeof value === "string",
  number: isNumber,
  days: isNumber,
  date: isDay,
  numbers: (value) => Array.isArray(value) && value.length === 2 && value.every(isNumber),
  dates: (value) => Array.isArray(value) && value.length === 2 && value.every(isDay),
  flag: (value) => typeof value === "boolean",
};

/**
 * @param {unknown} object
 * @returns {[key: string, value: unknown]} With its key in lower case. Empty unless the object has just one member.
 */
function onlyMember(object) {
  const members = object && typeof object === "object" ? Object.entries(object) : [];
  return members.length === 1 ? [members[0][0].toLowerCase(), members[0][1]] : ["", undefined];
}

/**
 * @param {Rule} rule
 * @returns {Group | null}
 */
export function asGroup(rule) {
  const [match, rules] = onlyMember(rule);
  return (match === "all" || match === "any") && Array.isArray(rules) ? { match, rules } : null;
}

/**
 * Null unless the editor can show all of it.
 * @param {Rule} rule
 * @returns {Condition | null}
 */
export function asCondition(rule) {
  const [name, operand] = onlyMember(rule);
  const [field, value] = onlyMember(operand);
  if (!Object.keys(FIELDS).includes(field)) return null;
  const operators = OPERATORS[FIELDS[field].kind];
  const operator = Object.keys(operators).find((known) => known.toLowerCase() === name);
  return operator && FITS[operators[operator].operand](value) ? { field, operator, value } : null;
}

/**
 * With the outermost keys in lower case, since the file may spell them either way.
 * @param {string} name
 * @returns {Promise<Rule>}
 */
export async function rulesOf(name) {
  const rules = JSON.parse(fields(await ask("smartrules", name)).rules);
  return Object.fromEntries(Object.entries(rules).map(([key, value]) => [key.toLowerCase(), value]));
}

/**
 * @param {string} name
 * @param {Rule} rules
 * @param {string | null} oldName Of the playlist that it replaces.
 */
export const saveRules = (name, rules, oldName) =>
  ask("smartsave", name, JSON.stringify({ ...rules, name }), ...(oldName === null ? [] : [oldName]));

/**
 * @param {Rule} rules
 * @param {number} most
 */
export async function previewRules(rules, most) {
  const reply = await ask("smartpreview", JSON.stringify(rules), range(0, most));
  return { total: Number(fields(reply).songs), items: songsIn(reply) };
}
