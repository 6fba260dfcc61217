// The paths that are ticked for import. They stay ticked across searches and folders.

import { h } from "../core/dom.js";
import { announce, keepFresh, onChange } from "../core/events.js";
import { go } from "../core/history.js";
import { run } from "../core/mpd.js";
import { songCount } from "../core/music.js";
import { LIBRARY } from "../core/routes.js";
import { button, iconButton, toast } from "../parts/controls.js";

const PATHS_PER_REQUEST = 200;

/** @type {Set<string>} */
const ticked = new Set();
let keepsCopy = false;
let isFirstImport = false;

/** @param {string} path */
const liesInTicked = (path) => [...ticked].some((folder) => path.startsWith(`${folder}/`));

/** @param {HTMLInputElement} box */
function mark(box) {
  box.disabled = liesInTicked(box.value);
  box.checked = box.disabled || ticked.has(box.value);
}

/**
 * @param {string} path
 * @param {string} label
 */
export function tickBox(path, label) {
  const box = h("input", { type: "checkbox", class: "tick", value: path, "aria-label": label });
  box.addEventListener("change", () => {
    for (const other of ticked) if (other === path || other.startsWith(`${path}/`)) ticked.delete(other);
    if (box.checked) ticked.add(path);
    announce("selection");
  });
  mark(box);
  return box;
}

onChange(["selection"], () =>
  document.querySelectorAll(".tick").forEach((box) => mark(/** @type {HTMLInputElement} */ (box))),
);

async function importTicked() {
  isFirstImport = (await songCount()) === 0;
  try {
    while (ticked.size) {
      const paths = [...ticked].slice(0, PATHS_PER_REQUEST);
      await run(paths.map((path) => ["import", path, ...(keepsCopy ? ["copy"] : [])]));
      for (const path of paths) ticked.delete(path);
    }
  } finally {
    announce("selection", "imports", "progress");
  }
  if (!isFirstImport) toast("Importing in the background");
}

keepFresh(["database"], async () => {
  if (!isFirstImport || (await songCount()) === 0) return;
  isFirstImport = false;
  if (location.hash.startsWith("#/sync")) go(LIBRARY);
});

/** @param {AbortSignal} signal */
export function selectionBar(signal) {
  function untickAll() {
    ticked.clear();
    announce("selection");
  }
  const count = h("strong", { role: "status" });
  /** @type {HTMLInputElement} */
  const copy = h("input", {
    type: "checkbox",
    role: "switch",
    class: "switch",
    checked: keepsCopy,
    onchange: () => (keepsCopy = copy.checked),
  });
  const element = h(
    "div",
    { class: "selection" },
    h("span", { class: "count" }, iconButton("close", "Untick all", untickAll), count),
    h("label", { class: "switch-row", title: "Copies play while the source is away" }, "Keep a copy", copy),
    button(null, "Import", importTicked, "primary"),
  );
  function show() {
    element.hidden = ticked.size === 0;
    count.textContent = `${ticked.size} selected`;
  }
  show();
  onChange(["selection"], show, signal);
  return element;
}
