// Buttons, headings and messages that every screen uses.

import { h, successiveSignals } from "../core/dom.js";
import { isOffline, onChange } from "../core/events.js";
import { back } from "../core/history.js";
import { PartMissing } from "../core/later.js";
import { icon } from "./icons.js";

/** @typedef {import("./icons.js").IconName} IconName */
/** @typedef {import("../core/dom.js").Child} Child */

const TOAST_TIME = 4000;
const TIME_TO_UNDO = 8000;

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * @param {string} message
 * @param {() => unknown} [undo] Offered beside the message.
 */
export function toast(message, undo) {
  const element = h("p", { class: "toast" }, message);
  if (undo) {
    const undoOnce = () => {
      element.remove();
      return undo();
    };
    element.append(button(null, "Undo", undoOnce, "small"));
  }
  toasts.replaceChildren(element);
  setTimeout(() => element.remove(), undo ? TIME_TO_UNDO : TOAST_TIME);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * A listener that tells the user if its work fails.
 * @param {(event: any) => unknown} work
 */
export const attempt =
  (work) =>
  async (/** @type {unknown} */ event = undefined) => {
    try {
      await work(event);
    } catch (error) {
      toast(messageOf(error));
    }
  };

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} work
 */
export const iconButton = (name, label, work, style = "") =>
  h(
    "button",
    { type: "button", class: `icon-button ${style}`, "aria-label": label, title: label, onclick: attempt(work) },
    icon(name),
  );

/**
 * @param {IconName} name
 * @param {string} label
 * @param {string} href
 */
export const iconLink = (name, label, href, style = "") =>
  h("a", { class: `icon-button ${style}`, href, "aria-label": label, title: label }, icon(name));

/**
 * @param {IconName | null} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} work
 */
export const button = (name, label, work, style = "") =>
  h("button", { type: "button", class: `button ${style}`, onclick: attempt(work) }, name && icon(name), label);

/**
 * @param {string} title Of what the menu is about.
 * @param {(anchor: EventTarget | null) => unknown} showMenu
 */
export const moreButton = (title, showMenu) =>
  iconButton("more", `More for ${title}`, ({ currentTarget }) => showMenu(currentTarget), "more");

/** @param {string} fallback */
export const backButton = (fallback) => iconButton("back", "Back", () => back(fallback), "accent");

export const addMusicLink = () => iconLink("plus", "Add music", "#/sync", "soft");

/**
 * @param {string} title
 * @param {Child[]} tools
 */
export const heading = (title, ...tools) => h("header", { class: "heading" }, h("h1", {}, title), ...tools);

/**
 * What shows in place of content: that there is none, or why it cannot be had.
 * @param {IconName} name
 * @param {string} title
 * @param {Child[]} rest
 */
export const notice = (name, title, detail = "", ...rest) =>
  h("div", { class: "notice" }, icon(name), h("h2", {}, title), detail && h("p", {}, detail), ...rest);

/**
 * @param {IconName} name
 * @param {string} title
 */
export function nothingYet(name, title, detail = "Music that you add shows here.") {
  if (isOffline()) return notice("download", "Nothing like this is downloaded");
  return notice(name, title, detail, h("a", { class: "button primary", href: "#/sync" }, icon("plus"), "Add music"));
}

export const spinner = () => h("div", { class: "spinner", role: "progressbar", "aria-label": "Loading" });

/**
 * A place whose content is loaded, and replaced by the latest load only.
 * @param {(signal: AbortSignal) => Promise<Node>} load
 * @param {AbortSignal} signal
 */
export function panel(load, signal) {
  const element = h("div", { class: "panel" }, spinner());
  /** The content that shows goes on following its changes until the next has come. */
  const nextShownSignal = successiveSignals(signal);
  let pending = new AbortController();
  signal.addEventListener("abort", () => pending.abort());

  async function reload() {
    pending.abort();
    const own = new AbortController();
    pending = own;
    const content = await load(own.signal).catch((error) => {
      const needsNewPage = error instanceof PartMissing;
      const retry = needsNewPage ? () => location.reload() : reload;
      // Every load of the page is followed by "connected", so that must not lead to another.
      onChange([needsNewPage ? "connection" : "connected"], () => isOffline() || retry(), own.signal);
      return notice("warning", "This did not load", messageOf(error), button(null, "Try again", retry));
    });
    if (own.signal.aborted) return;
    pending = new AbortController();
    nextShownSignal().addEventListener("abort", () => own.abort());
    element.replaceChildren(content);
  }
  return { element, reload };
}
