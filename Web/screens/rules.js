// The editor for smart playlists.

import { fill, h } from "../core/dom.js";
import { counted, dotted } from "../core/format.js";
import { back, replace } from "../core/history.js";
import { PLAYLISTS, playlistLink } from "../core/routes.js";
import { previewRules, rulesOf, saveRules } from "../core/smart-rules.js";
import { messageOf } from "../parts/controls.js";
import { caption, cover } from "../parts/covers.js";
import { titleBar } from "../parts/hero.js";
import { NEW_RULE, dropDown, groupEditor } from "../parts/rule-editor.js";

/** @typedef {import("../core/smart-rules.js").Rule} Rule */

const PREVIEW_SONGS = 12;
const TYPING_PAUSE = 250;
const INCOMPLETE = "Fill in each rule to see its songs.";
/** By their value of `sort`. */
const ORDERS = {
  title: "Title",
  "artist,album,discnumber,tracknumber": "Artist",
  "album,discnumber,tracknumber": "Album",
  "-year": "Newest first",
  "-dateadded": "Recently added",
  "-lastplayed": "Recently played",
  "-playcount": "Most played",
  "-rating": "Most stars",
  random: "Random",
};

/**
 * An order that is not on offer stays as it is, until the user picks another.
 * @param {Rule} rules
 */
function orderEditor({ sort = "title", order }) {
  const isOnOffer = order === undefined && Object.keys(ORDERS).includes(String(sort));
  const options = Object.entries(ORDERS);
  if (!isOnOffer) options.unshift(["", dotted(String(sort), order !== undefined && String(order))]);
  const element = dropDown("Order", options, isOnOffer ? String(sort) : "");
  return { element, read: () => (element.value ? { sort: element.value, order: undefined } : {}) };
}

/** @param {AbortSignal} signal */
function preview(signal) {
  const count = h("h2", { "aria-live": "polite" });
  const songs = h("div");
  let timer = 0;
  let requests = 0;

  /** @param {Rule | null} rules Null while a value is missing. */
  async function show(rules) {
    const request = ++requests;
    const found = rules ? await previewRules(rules, PREVIEW_SONGS).catch(messageOf) : INCOMPLETE;
    if (request !== requests) return;
    fill(count, typeof found === "string" ? "Preview" : counted(found.total, "song"));
    if (typeof found === "string") fill(songs, h("p", { class: "detail" }, found));
    else fill(songs, ...found.items.map(previewRow));
  }

  /** @param {() => Rule | null} read */
  function showSoon(read) {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || show(read()), TYPING_PAUSE);
  }
  return { element: h("section", { class: "preview" }, count, songs), show, showSoon };
}

/** @param {import("../core/music.js").Song} song */
const previewRow = ({ uri, title, artist, album }) =>
  h("div", { class: "row" }, cover(uri, album, 128), caption(title, dotted(artist, album)));

/** @type {import("../core/routes.js").Screen} */
export async function rulesScreen({ query, signal }) {
  const oldName = query.get("edit");
  const source = oldName || query.get("copy");
  const original = source ? await rulesOf(source) : { all: [NEW_RULE] };
  const match = "all" in original ? "all" : "any";
  const { [match]: conditions = [], ...rest } = original;

  const firstName = oldName || (source ? `${source} copy` : "");
  const name = h("input", { type: "text", required: true, autocomplete: "off", value: firstName });
  const limit = h("input", { type: "number", min: 1, placeholder: "None", value: Number(rest.limit) || undefined });
  const order = orderEditor(rest);
  const group = groupEditor({ match, rules: /** @type {Rule[]} */ (conditions) });
  const problem = h("p", { class: "problem", role: "alert" });
  const matches = preview(signal);
  const read = () => ({ ...rest, ...group.read(), ...order.read(), limit: limit.valueAsNumber || undefined });
  const readIfComplete = () => (group.element.querySelector(":invalid") ? null : read());

  async function save() {
    const newName = name.value.trim();
    await saveRules(newName, read(), oldName);
    if (newName === oldName) back(playlistLink(newName));
    else replace(playlistLink(newName));
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    save().catch((error) => fill(problem, messageOf(error)));
  }
  const onEdit = () => matches.showSoon(readIfComplete);
  const form = h(
    "form",
    { id: "rules", onsubmit: submit, oninput: onEdit, onchange: onEdit },
    h("label", { class: "field" }, "Name", name),
    problem,
    group.element,
    h(
      "div",
      { class: "side-by-side" },
      h("label", { class: "field" }, "Order", order.element),
      h("label", { class: "field" }, "Limit", limit),
    ),
  );
  await matches.show(readIfComplete());
  const saveButton = h("button", { class: "button primary small", form: "rules" }, "Save");
  const bar = titleBar(oldName ? "Edit rules" : "New smart playlist", [saveButton], PLAYLISTS);
  return h("div", { class: "screen" }, bar, h("div", { class: "rules" }, form, matches.element));
}
