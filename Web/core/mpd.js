// The MPD protocol, one command list to a request. While the server is away, the downloads answer what they can.

import { forget, recall, remember } from "./storage.js";

/** @typedef {(string | number)[]} Command */
/** @typedef {[key: string, value: string][]} Reply */
/** @typedef {Record<string, string>} Fields */
/** @typedef {"missing" | "wrong" | "owner"} PasswordProblem */
/** @typedef {(problem: PasswordProblem, message: string) => Promise<string | null>} PasswordPrompt */

const NOT_FOUND = 50;
/** In milliseconds. In a tunnel a request neither fails nor is answered, and the downloads must not wait for it. */
const PATIENCE = { withDownloads: 2500, without: 20000 };
/** What a reverse proxy answers for a server that is away. */
const GATEWAY_ERRORS = [502, 503, 504];

export class Refusal extends Error {
  /**
   * @param {number} code
   * @param {string} message
   * @param {{ index?: number, needs?: string, lacks?: string[], done?: Reply[] }} details `needs` is what would make
   *   the command succeed: "permission", "owner" or "force". `done` has the replies of the commands before it.
   */
  constructor(code, message, { index = 0, needs, lacks = [], done = [] } = {}) {
    const names = lacks.map((name) => `“${name}”`).join(", ");
    super(names ? `This needs the permission${lacks.length > 1 ? "s" : ""} ${names}.` : message);
    this.code = code;
    this.index = index;
    this.needs = needs;
    this.done = done;
    this.isAboutPassword = needs === "permission" || needs === "owner";
  }
}

export class Locked extends Error {}
export class WrongPassword extends Error {}
export class Unreachable extends Error {
  constructor() {
    super("The server does not answer.");
  }
}

/** Raises "away" and "login". */
export const server = new EventTarget();
let isAway = false;
/** @type {PasswordPrompt} */
let prompt = async () => null;
/** @type {Promise<boolean> | null} */
let prompting = null;

export const isServerAway = () => isAway;

/** @param {boolean} value */
export function setServerAway(value) {
  if (isAway === value) return;
  isAway = value;
  server.dispatchEvent(new Event("away"));
}

export const hasDownloads = () => recall("downloads", []).length > 0;

/** Null for a guest. The password is nowhere: the login is a cookie that no script can read, and this proof of it. */
export const currentLogin = () => recall("login", /** @type {{ proof: string, user: string } | null} */ (null));

/** A guest acts as the owner. */
export const currentUser = () => (currentLogin() || { user: "owner" }).user;

/** @param {PasswordPrompt} newPrompt */
export function askForPasswordsWith(newPrompt) {
  prompt = newPrompt;
}

/** @param {string} password */
export async function logIn(password) {
  const response = await post("login", { body: password }, PATIENCE.without);
  const text = (await response.text()).trim();
  if (!response.ok) throw response.status === 403 ? new WrongPassword(text) : new Error(text);
  const [whoami] = await sendAs(text, [["whoami"]]);
  forget("isLoggingOut");
  remember("login", { proof: text, user: fields(whoami).user });
  server.dispatchEvent(new Event("login"));
}

/**
 * The address of a cover, of sound or of the events.
 * @param {string} path
 * @param {Fields} query
 */
export const address = (path, query = {}) => `${path}?${new URLSearchParams(query)}`;

/** @param {string | number} word */
export const quote = (word) =>
  `"${String(word)
    .replace(/["\\]/g, "\\$&")
    .replace(/[\n\r\0]/g, " ")}"`;

/**
 * Runs commands as one list, and asks for a password if they need one.
 * @param {Command[]} commands
 * @returns {Promise<Reply[]>}
 */
export async function run(commands) {
  const before = JSON.stringify(currentLogin());
  try {
    return await answer(commands);
  } catch (error) {
    if (!(error instanceof Refusal && error.isAboutPassword)) throw error;
    const hasLoggedIn = JSON.stringify(currentLogin()) !== before && currentLogin() !== null;
    if (!hasLoggedIn) {
      prompting = prompting || promptUntilRight(error).finally(() => (prompting = null));
      if (!(await prompting)) throw new Locked(error.message);
    }
    // The commands before the refused one are done, and must not be done twice. Only the choice of a room is repeated.
    const room = commands.slice(0, error.index).filter(([name]) => name === "partition");
    return [...error.done, ...(await run([...room, ...commands.slice(error.index)])).slice(room.length)];
  }
}

/** @param {Command} command */
export const ask = async (...command) => (await run([command]))[0];

/**
 * For what the user has not asked for: it never brings up the question for a password.
 * @param {Command} command
 */
export const askUnprompted = async (...command) => (await answer([command]))[0];

/**
 * Asks the server itself, and never for a password.
 * @param {Command[]} commands
 * @param {{ patience?: number, keepalive?: boolean }} options
 * @returns {Promise<Reply[]>}
 */
export function send(commands, options = {}) {
  const login = currentLogin();
  return sendAs(login && login.proof, commands, options);
}

/**
 * Null if the server knows no such thing.
 * @template Result
 * @param {Promise<Result>} request
 */
export const unlessMissing = (request) =>
  request.catch((error) => {
    if (error instanceof Refusal && error.code === NOT_FOUND) return null;
    throw error;
  });

/** @param {string} message */
export const missing = (message) => new Refusal(NOT_FOUND, message);

/**
 * @param {Reply} reply
 * @returns {Fields}
 */
export const fields = (reply) => Object.fromEntries(reply);

/**
 * Splits a reply into records that begin at one of the keys. A key's first value counts, but artists are joined.
 * @param {Reply} reply
 * @param {string[]} keys
 */
export function records(reply, ...keys) {
  /** @type {Fields[]} */
  const found = [];
  for (const [key, value] of reply) {
    if (keys.includes(key)) found.push({});
    const record = found[found.length - 1];
    if (!record) continue;
    if (!(key in record)) record[key] = value;
    else if (key === "Artist") record[key] += `, ${value}`;
  }
  return found;
}

/** @param {Refusal} refusal */
async function promptUntilRight(refusal) {
  let password = await prompt(refusal.needs === "owner" ? "owner" : "missing", refusal.message);
  while (password !== null) {
    try {
      await logIn(password);
      return true;
    } catch (error) {
      if (!(error instanceof WrongPassword)) throw error;
      password = await prompt("wrong", error.message);
    }
  }
  return false;
}

/** @param {Command[]} commands */
async function answer(commands) {
  if (!hasDownloads()) return send(commands);
  const downloads = await import("../offline/answers.js");
  if (!downloads.canAnswer(commands)) return send(commands);
  try {
    if (!isAway) return await send(commands, { patience: PATIENCE.withDownloads });
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
  }
  return downloads.answer(commands);
}

/**
 * @param {string | null} proof
 * @param {Command[]} commands
 * @returns {Promise<Reply[]>}
 */
async function sendAs(proof, commands, { patience = PATIENCE.without, keepalive = false } = {}) {
  const body = commands.map(([name, ...words]) => [name, ...words.map(quote)].join(" ")).join("\n");
  const headers = { "Rondo-Needs": "1", ...(proof ? { "Rondo-Proof": proof } : {}) };
  const response = await post("commands", { headers, body, keepalive }, patience);
  const text = await response.text().catch(lose);
  if (response.headers.has("Rondo-Login")) {
    const login = currentLogin();
    if (login && login.proof === proof) forget("login");
    server.dispatchEvent(new Event("login"));
    throw new Refusal(4, "This login has ended. Log in again.", { needs: "permission" });
  }
  if (!response.ok) throw new Error(text);
  return parse(text);
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @param {number} patience For the answer to begin.
 */
async function post(path, options, patience) {
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), patience);
  const response = await fetch(path, { method: "POST", signal: waiting.signal, ...options })
    .catch(lose)
    .finally(() => clearTimeout(timer));
  if (GATEWAY_ERRORS.includes(response.status)) lose();
  // A hidden page has no stream of events to tell it of the server's return.
  if (document.hidden) setServerAway(false);
  return response;
}

/** @returns {never} */
function lose() {
  setServerAway(true);
  throw new Unreachable();
}

/** @param {string} text */
function parse(text) {
  /** @type {Reply[]} */
  const replies = [[]];
  for (const line of text.split("\n")) {
    if (line === "OK") return replies.slice(0, -1);
    const ack = line.match(/^ACK \[(\d+)@(\d+)\] \{\w*\} (.*)/s);
    if (ack) {
      const cure = text.slice(text.lastIndexOf(line) + line.length);
      const [, needs] = cure.match(/^needs: (\w+)$/m) || [];
      const lacks = [...cure.matchAll(/^lacks: (\w+)$/gm)].map(([, name]) => name);
      throw new Refusal(Number(ack[1]), ack[3], { index: Number(ack[2]), needs, lacks, done: replies.slice(0, -1) });
    }
    const colon = line.indexOf(": ");
    if (line === "list_OK") replies.push([]);
    else replies[replies.length - 1].push([line.slice(0, colon), line.slice(colon + 2)]);
  }
  throw new Error("The server's answer broke off.");
}
