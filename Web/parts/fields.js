// Controls that hold a value.

import { h, scrollerOf } from "../core/dom.js";
import { rewrite } from "../core/history.js";
import { attempt } from "./controls.js";
import { icon } from "./icons.js";

const TYPING_PAUSE = 120;

/**
 * A field that keeps its text in the address, as `q`, and reports it after each pause in the typing.
 * @param {string} label
 * @param {import("../core/routes.js").Visit} visit
 * @param {() => unknown} onText
 */
export function searchField(label, { path, query, signal }, onText, takesFocus = false) {
  const input = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    "data-takes-focus": takesFocus,
    value: query.get("q") || "",
    maxlength: 200,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "search",
  });
  function report() {
    const own = `#/${path.join("/")}`;
    if (signal.aborted || location.hash.split("?")[0] !== own) return;
    if (input.value.trim()) query.set("q", input.value.trim());
    else query.delete("q");
    rewrite(String(query) ? `${own}?${query}` : own);
    onText();
  }
  let timer = 0;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(report, TYPING_PAUSE);
  });
  return h("label", { class: "search" }, icon("search"), input);
}

/**
 * New results begin at their top, but a heading that has scrolled away stays away, so that the field does not move.
 * @param {Element} screen
 */
export function scrollToContent(screen) {
  const top = screen.querySelector(".top");
  const headingHeight = top ? -parseFloat(getComputedStyle(top).top) : 0;
  const scroller = scrollerOf(screen);
  scroller.scrollTop = Math.min(scroller.scrollTop, headingHeight);
}

/**
 * A switch that flips back if it cannot be set.
 * @param {import("../core/dom.js").Child[]} label
 * @param {boolean} isOn
 * @param {(isOn: boolean) => unknown} set
 */
export function switchRow(label, isOn, set) {
  const input = h("input", { type: "checkbox", role: "switch", class: "switch", checked: isOn });
  async function change() {
    try {
      await set(input.checked);
    } catch (error) {
      input.checked = !input.checked;
      throw error;
    }
  }
  input.addEventListener("change", attempt(change));
  return h("label", { class: "switch-row" }, ...label, input);
}
