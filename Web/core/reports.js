// Plays, places, hearts and stars on their way to the server. They wait in the browser for as long as that is away.
// The server counts none of them twice, so one that may have arrived is simply sent again.

import { onChange } from "./events.js";
import { Refusal, currentLogin, currentUser, send } from "./mpd.js";
import { recall, remember } from "./storage.js";

/**
 * @typedef {object} Report
 * @property {string} topic A later report on the same takes its place.
 * @property {string} user
 * @property {boolean} hasLogin Whether it was made under a login, without which it may be refused.
 * @property {number} time When it was made, in milliseconds.
 * @property {import("./mpd.js").Command} command
 */

/** The server has failed, and may not the next time. */
const SYSTEM_ERROR = 52;
/** A place that is older than this, in seconds, must give way to one that another device has stored since. */
const FRESH_PLACE = 10;

/** @type {Report[] | null} Stands in while the browser refuses to store them. */
let unstored = null;
let sending = Promise.resolve();

const all = () => unstored || recall("reports", /** @type {Report[]} */ ([]));

/** @param {Report} report Those of a login that has ended wait for that user's return. */
const canBeSent = ({ user, hasLogin }) => user === currentUser() && (!hasLogin || currentLogin() !== null);

export const waitingReports = () => all().filter(canBeSent);

/** @param {Report[]} reports */
function store(reports) {
  unstored = remember("reports", reports) ? null : reports;
}

/**
 * @param {string} topic
 * @param {import("./mpd.js").Command} command
 */
export function report(topic, ...command) {
  const user = currentUser();
  const others = all().filter((other) => other.topic !== topic || other.user !== user);
  store([...others, { topic, user, hasLogin: currentLogin() !== null, time: Date.now(), command }]);
  sendReports();
}

/** Resolves when all that can be sent now has been. */
export function sendReports() {
  sending = sending.then(async () => {
    for (const waiting of waitingReports()) if (canBeSent(waiting)) await deliver(waiting);
  });
  sending = sending.catch((error) => console.info("Reports are waiting", error));
  return sending;
}

/** For a page that is closing, and will see no more replies. */
export function sendLatestReports() {
  for (const waiting of waitingReports().slice(-2)) deliver(waiting).catch((error) => console.info("Not sent", error));
}

/** @param {Report} waiting */
async function deliver(waiting) {
  const age = Math.floor((Date.now() - waiting.time) / 1000);
  const isLatePlace = waiting.command[0] === "bookmark" && age > FRESH_PLACE;
  try {
    await send([isLatePlace ? [...waiting.command, age] : waiting.command], { keepalive: true });
  } catch (error) {
    const isFinal = error instanceof Refusal && error.code !== SYSTEM_ERROR && canBeSent(waiting);
    // Where guests may not even listen, a refusal only means that the login is still to come.
    if (!isFinal || (error.isAboutPassword && !(await mayRead()))) throw error;
  }
  store(all().filter((other) => JSON.stringify(other) !== JSON.stringify(waiting)));
}

const mayRead = async () =>
  (await send([["whoami"]]))[0].some(([key, name]) => key === "permission" && name === "read");

onChange(["connected"], sendReports);
