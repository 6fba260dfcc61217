// Menus and questions: sheets on a phone, and small windows on a desktop.

import { DESKTOP, h } from "../core/dom.js";
import { closeOnBack } from "../core/history.js";
import { attempt, button } from "./controls.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {import("./icons.js").IconName} IconName */
/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {() => unknown} run
 * @property {IconName} [icon]
 * @property {boolean} [isDangerous]
 * @property {boolean} [isChosen] Whether it is the one in force, among alternatives.
 */
/** @typedef {Choice | Node | false} MenuItem A node is a control of its own, which leaves the menu open. */

/** A menu keeps so many pixels from the window's edge. */
const EDGE = 8;

/**
 * Shows a dialog until its content gives an answer. Null if it is dismissed.
 * @template Answer
 * @param {string} title
 * @param {string} style
 * @param {(answer: (value: Answer | null) => void) => Child[]} content
 * @param {EventTarget | null} anchor On a desktop, it opens beside this element.
 * @returns {Promise<Answer | null>}
 */
export function showDialog(title, style, content, anchor = null) {
  return new Promise((resolve) => {
    const dialog = h("dialog", { class: style, "aria-label": title });
    /** @param {Answer | null} value */
    function answer(value) {
      showing.abort();
      dialog.close();
      dialog.remove();
      resolve(value);
    }
    const showing = new AbortController();
    dialog.append(h("div", {}, h("h2", {}, title), ...content(answer)));
    dialog.addEventListener("close", () => answer(null));
    dialog.addEventListener("click", ({ target }) => target === dialog && answer(null));
    closeOnBack(() => answer(null), showing.signal);
    document.body.append(dialog);
    dialog.showModal();
    if (anchor instanceof Element && DESKTOP.matches) placeBeside(anchor, dialog);
  });
}

/**
 * @param {Element} anchor
 * @param {HTMLElement} dialog
 */
function placeBeside(anchor, dialog) {
  dialog.classList.add("anchored");
  const { top, right, bottom } = anchor.getBoundingClientRect();
  const fitsBelow = bottom + dialog.offsetHeight + EDGE <= innerHeight;
  dialog.style.left = `${Math.max(EDGE, right - dialog.offsetWidth)}px`;
  dialog.style.top = `${fitsBelow ? bottom : Math.max(EDGE, top - dialog.offsetHeight)}px`;
}

/**
 * @param {Choice} choice
 * @param {(choice: Choice) => void} onChosen
 */
function choiceButton(choice, onChosen) {
  const { label, isDangerous, isChosen } = choice;
  const picture = isChosen ? "check" : choice.icon;
  const current = isChosen && "true";
  return h(
    "button",
    { type: "button", class: isDangerous && "danger", "aria-current": current, onclick: () => onChosen(choice) },
    h("span", {}, label),
    picture && icon(picture),
  );
}

/** @param {KeyboardEvent} event */
function moveAmongChoices(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || event.defaultPrevented) return;
  event.preventDefault();
  const choices = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const index = choices.findIndex((choice) => choice === event.target);
  choices[(index + step + choices.length) % choices.length].focus();
}

/**
 * Tells whether something was chosen, once that is done.
 * @param {string} title
 * @param {MenuItem[]} items
 * @param {EventTarget | null} anchor
 */
export async function showMenu(title, items, anchor = null) {
  /** @param {(choice: Choice) => void} answer */
  function content(answer) {
    const rows = items.map((item) => (item instanceof Node ? item : item && choiceButton(item, answer)));
    return [h("div", { class: "choices", onkeydown: moveAmongChoices }, ...rows)];
  }
  /** @type {Choice | null} */
  const chosen = await showDialog(title, "menu", content, anchor);
  if (chosen) await attempt(chosen.run)();
  return chosen !== null;
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {string} verb
 */
export async function confirmLoss(title, detail, verb) {
  /** @type {true | null} */
  const confirmed = await showDialog(title, "question", (answer) => [
    h("p", {}, detail),
    h(
      "footer",
      {},
      button(null, "Cancel", () => answer(null)),
      button(null, verb, () => answer(true), "primary"),
    ),
  ]);
  return confirmed !== null;
}

/**
 * @param {string} title
 * @param {{ label: string, verb: string, value?: string, detail?: string, isSecret?: boolean }} field
 * @returns {Promise<string | null>}
 */
export function askForText(title, { label, verb, value = "", detail = "", isSecret = false }) {
  /** @type {HTMLInputElement} */
  const input = h("input", {
    type: isSecret ? "password" : "text",
    "aria-label": label,
    placeholder: label,
    value,
    required: true,
    autofocus: true,
    autocomplete: isSecret ? "current-password" : "off",
    onfocus: () => input.select(),
  });
  return showDialog(title, "question", (answer) => {
    /** @param {Event} event */
    function submit(event) {
      event.preventDefault();
      answer((isSecret ? input.value : input.value.trim()) || null);
    }
    return [
      detail && h("p", {}, detail),
      h(
        "form",
        { onsubmit: submit },
        input,
        h(
          "footer",
          {},
          button(null, "Cancel", () => answer(null)),
          h("button", { class: "button primary" }, verb),
        ),
      ),
    ];
  });
}
