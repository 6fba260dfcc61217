// The user's hearts, stars and counts of plays.

import { announce, onChange } from "./events.js";
import { records, run } from "./mpd.js";

/** @typedef {"song" | "album" | "artist"} Kind */
/** @typedef {{ kind: Kind, key: string }} Subject The key is a song's URI, or an album's or artist's id. */
/** @typedef {{ isLoved: boolean, stars: number, plays: number, skips: number, lastPlayed: string }} Opinion */

/** @type {Opinion} */
export const NO_OPINION = { isLoved: false, stars: 0, plays: 0, skips: 0, lastPlayed: "" };
const KEYS_PER_COMMAND = 500;
/** A scrolling list brings new rows with each frame. Those of so many milliseconds share a request. */
const GATHERING_TIME = 150;
const MOST_KNOWN = 5000;

/** @type {Map<string, Promise<Opinion>>} Asked for since the last change. */
const known = new Map();
/** @type {(Subject & { answer: (opinion: Opinion) => void })[]} */
const waiting = [];
let isAsking = false;

/** @param {Subject} subject */
const nameOf = ({ kind, key }) => `${kind} ${key}`;

/**
 * Empty if the server is away, since no list should fail for want of its hearts.
 * @param {Subject} subject
 */
export function opinionOf(subject) {
  if (known.size > MOST_KNOWN) known.clear();
  /** @type {Promise<Opinion>} */
  const opinion = known.get(nameOf(subject)) || new Promise((answer) => waiting.push({ ...subject, answer }));
  known.set(nameOf(subject), opinion);
  if (!isAsking) askInBatches();
  return opinion;
}

async function askInBatches() {
  isAsking = true;
  // The rows of one frame are all made before this goes on.
  await Promise.resolve();
  while (waiting.length > 0) {
    // The latest rows are those that are still in view.
    const batch = waiting.splice(-KEYS_PER_COMMAND);
    const found = await fetchOpinions(batch).catch(() => new Map());
    for (const subject of batch) subject.answer(found.get(nameOf(subject)) || NO_OPINION);
    await new Promise((resume) => setTimeout(resume, GATHERING_TIME));
  }
  isAsking = false;
}

/** @param {Subject[]} subjects */
async function fetchOpinions(subjects) {
  const kinds = [...new Set(subjects.map(({ kind }) => kind))];
  /** @param {Kind} kind */
  const keysOf = (kind) => subjects.filter((subject) => subject.kind === kind).map(({ key }) => key);
  const replies = await run(kinds.map((kind) => ["opinions", kind, ...keysOf(kind)]));
  /** @type {Map<string, Opinion>} */
  const found = new Map();
  kinds.forEach((kind, index) => {
    for (const { item, loved, stars, plays, skips, lastplayed = "" } of records(replies[index], "item")) {
      found.set(nameOf({ kind, key: item }), {
        isLoved: loved === "1",
        stars: Number(stars),
        plays: Number(plays),
        skips: Number(skips),
        lastPlayed: lastplayed,
      });
    }
  });
  return found;
}

function forgetAll() {
  known.clear();
  announce("opinions");
}

onChange(["sticker", "connection"], forgetAll);

/**
 * @param {Subject[]} subjects
 * @param {boolean} isLoved
 */
export const love = (subjects, isLoved) =>
  run(subjects.map(({ kind, key }) => ["love", kind, key, Number(isLoved)])).finally(forgetAll);

/**
 * @param {Subject} subject
 * @param {number} stars Zero takes the rating away.
 */
export const rate = ({ kind, key }, stars) => run([["rate", kind, key, stars]]).finally(forgetAll);
