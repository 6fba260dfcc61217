// Moving between the page's addresses, and the part that sheets have in the browser's history.
//
// A sheet adds an entry with its screen's address, so that Back closes the sheet and stays on the screen. Taking that
// entry away would race with whatever the user chose in the sheet. So it stays, and Back and Forward pass over it.

/**
 * @typedef {object} Entry
 * @property {number} depth How many screens back would stay within the page.
 * @property {boolean} isForSheet
 */

/** @type {Entry} */
let entry = { depth: -1, isForSheet: false };
let link = "";
/** @type {(() => void)[]} What closes each open sheet. The topmost is last. */
const sheets = [];
/** @type {(depth: number, isNew: boolean) => unknown} */
let onArrival = () => undefined;

/**
 * Calls the listener for the present address, and for each later one.
 * @param {typeof onArrival} listener Is also told whether the address is new in the history.
 */
export function followAddress(listener) {
  onArrival = listener;
  addEventListener("popstate", noteMove);
  noteMove();
}

function noteMove() {
  /** @type {Entry | null} */
  const known = history.state && typeof history.state === "object" ? history.state : null;
  if (!known && entry.depth >= 0 && location.hash === link) return rewrite(link);
  if (known && known.depth === entry.depth) return moveWithinScreen(known);
  for (const close of [...sheets]) close();
  entry = known || { depth: entry.depth + 1, isForSheet: false };
  rewrite(location.hash);
  return onArrival(entry.depth, !known);
}

/** @param {Entry} reached */
function moveWithinScreen(reached) {
  if (reached.isForSheet === entry.isForSheet) return;
  entry = reached;
  // The address may have been rewritten in only one of the two entries.
  rewrite(link);
  if (reached.isForSheet) history.forward();
  else if (sheets.length === 0) history.back();
  else sheets[sheets.length - 1]();
  if (sheets.length > 0) addSheetEntry();
}

function addSheetEntry() {
  if (entry.isForSheet) return;
  entry = { depth: entry.depth, isForSheet: true };
  history.pushState(entry, "");
}

/**
 * Has Back close a sheet.
 * @param {() => void} close Must abort the signal.
 * @param {AbortSignal} signal Aborted once the sheet is closed, by whatever means.
 */
export function closeOnBack(close, signal) {
  sheets.push(close);
  signal.addEventListener("abort", () => sheets.splice(sheets.indexOf(close), 1));
  addSheetEntry();
}

/**
 * Changes the address, and leaves the screen as it is.
 * @param {string} newLink
 */
export function rewrite(newLink) {
  link = newLink;
  history.replaceState(entry, "", link || location.pathname);
}

/** @param {string} newLink */
export function go(newLink) {
  location.hash = newLink;
}

/** @param {string} newLink */
export function replace(newLink) {
  rewrite(newLink);
  onArrival(entry.depth, true);
}

/** @param {string} fallback For someone who came in at this address. */
export function back(fallback) {
  if (entry.depth === 0) replace(fallback);
  else history.go(entry.isForSheet ? -2 : -1);
}
