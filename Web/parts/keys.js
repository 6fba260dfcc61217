// The keys that work on every screen, and the mouse's right button.

import { back, go } from "../core/history.js";
import { HOME } from "../core/routes.js";
import { player } from "../players/active.js";
import { attempt } from "./controls.js";

/** @type {Element | null} A button that has the focus only from a click, and so leaves Space to the player. */
let clicked = null;

function focusSearch() {
  const field = document.querySelector(".shell:not([inert]) input[type=search]");
  if (field instanceof HTMLElement) field.focus();
  else go("#/search");
}

/**
 * @param {Element} row
 * @param {number} step
 */
function focusNeighbour(row, step) {
  const rows = [...document.querySelectorAll(".row")];
  const neighbour = rows[rows.indexOf(row) + step];
  const control = neighbour && neighbour.querySelector(".main");
  if (control instanceof HTMLElement) control.focus();
}

/**
 * Null for a key that the browser should handle.
 * @param {KeyboardEvent} event
 * @param {Element} target
 * @returns {(() => unknown) | null}
 */
function actionOf({ key, shiftKey }, target) {
  const isTyping = target.matches("select, input:not([type=range], [type=checkbox])");
  const row = target.matches(".row > .main") && target.parentElement;
  if (key === "Escape" && document.querySelector(".overlay.open")) return () => back(HOME);
  if (isTyping) return null;
  if (key === "/") return focusSearch;
  if (key === " " && (target === clicked || !target.closest("button, input"))) return () => player().toggle();
  if (key === "ArrowRight" && shiftKey) return () => player().next();
  if (key === "ArrowLeft" && shiftKey) return () => player().previous();
  if (key === "ArrowDown" && row) return () => focusNeighbour(row, 1);
  if (key === "ArrowUp" && row) return () => focusNeighbour(row, -1);
  return null;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Tab") clicked = null;
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  if (isTaken || !(event.target instanceof Element) || document.querySelector("dialog")) return undefined;
  const action = actionOf(event, event.target);
  if (!action) return undefined;
  event.preventDefault();
  return action();
}

/** @param {MouseEvent} event */
function onContextMenu(event) {
  const item = event.target instanceof Element && event.target.closest(".row, .card");
  const more = item && item.querySelector(".more");
  if (!more) return;
  event.preventDefault();
  more.dispatchEvent(new MouseEvent("click"));
}

export function listenToKeys() {
  addEventListener("keydown", attempt(onKey));
  addEventListener("contextmenu", onContextMenu);
  addEventListener("pointerdown", ({ target }) => {
    clicked = target instanceof Element ? target.closest("button") : null;
  });
}
