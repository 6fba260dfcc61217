/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. Strings become text and never markup. An attribute that begins with "on" is a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/** @param {Element} element */
export const scrollerOf = (element) => element.closest(".scroller") || document.documentElement;

export const DESKTOP = matchMedia("(min-width: 800px)");
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** @returns {ScrollBehavior} */
export const gliding = () => (REDUCED_MOTION.matches ? "auto" : "smooth");

/**
 * Each call gives a new signal, and aborts the one before. The parent's end aborts the last.
 * @param {AbortSignal} parent
 */
export function successiveSignals(parent) {
  let latest = new AbortController();
  parent.addEventListener("abort", () => latest.abort());
  return () => {
    latest.abort();
    latest = new AbortController();
    return latest.signal;
  };
}
