// Adding sources, and picking music from them.

import { h } from "../core/dom.js";
import { baseName, legible, parentOf } from "../core/format.js";
import { go } from "../core/history.js";
import { ask, records, unlessMissing } from "../core/mpd.js";
import { songCount } from "../core/music.js";
import { syncLink } from "../core/routes.js";
import { backButton, button, heading, iconButton, notice, panel } from "../parts/controls.js";
import { caption, rowLink } from "../parts/covers.js";
import { confirmLoss } from "../parts/dialogs.js";
import { searchField } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { allAtOnce } from "../parts/paged-items.js";
import { windowedList } from "../parts/windowed-list.js";
import { connectPhone } from "./connect-phone.js";
import { addSource } from "./folder-picker.js";
import { selectionBar, tickBox } from "./selection.js";
import { musicFolderCard, removeCarefully, sourceCards } from "./source-cards.js";

/** @typedef {{ path: string, isFolder: boolean, isImported: boolean }} Entry */

const MOST_HITS = 1000;

/**
 * @param {import("../core/mpd.js").Command} command
 * @returns {Promise<Entry[]>}
 */
async function entries(...command) {
  const reply = (await unlessMissing(ask(...command))) || [];
  return records(reply, "directory", "file").map(({ directory, file, imported }) => ({
    path: directory || file,
    isFolder: Boolean(directory),
    isImported: imported === "1",
  }));
}

/**
 * @param {Entry} entry
 * @param {boolean} showsPlace
 */
function entryRow({ path, isFolder, isImported }, showsPlace) {
  const name = baseName(path);
  async function unimport() {
    const detail = "The originals are not touched, and playlists and ratings wait for its return.";
    if (await confirmLoss(`Take “${name}” out of the library?`, detail, "Take out"))
      await removeCarefully("unimport", path);
  }
  const content = [icon(isFolder ? "folder" : "song"), caption(name, showsPlace ? parentOf(path) : "")];
  const box = tickBox(path, `Select ${name}`);
  return h(
    "div",
    { class: "row entry" },
    h("label", { class: "tick-area" }, box),
    isFolder
      ? rowLink(syncLink(path), ...content, !isImported && icon("forward"))
      : h("div", { class: "main", onclick: () => box.click() }, ...content),
    isImported &&
      Object.assign(button("check", "Imported", unimport, "small imported"), { title: "Take out of the library…" }),
  );
}

async function add() {
  const name = await addSource();
  if (name) go(syncLink(name));
}

/** @type {import("../core/routes.js").Screen} */
export async function syncScreen(visit) {
  const path = visit.query.get("path") || "";
  const welcome = notice(
    "sync",
    (await songCount()) > 0 ? "Add more music" : "Bring your music in",
    "Add any folder as a source: a cloud drive, a share or a disk. Then pick what goes into your library.",
    button("plus", "Add source", add, "primary large"),
  );
  const content = panel(async (signal) => {
    const text = visit.query.get("q");
    if (!text && !path)
      return h("p", { class: "detail" }, "Open a source or search them all, and tick what to import.");
    const list = await windowedList({
      label: "Folders and files",
      changes: ["update", "imports", "progress"],
      signal,
      load: allAtOnce(() =>
        text ? entries("sourcesearch", text, "window", `0:${MOST_HITS}`) : entries("sourcels", path),
      ),
      render: (entry) => entryRow(entry, Boolean(text)),
      empty: text
        ? notice("search", "Nothing found", `No folder or file matches “${text}”.`)
        : notice("folder", "No music in here"),
    });
    return h(
      "div",
      {},
      !text &&
        h(
          "label",
          { class: "row whole" },
          h("span", { class: "tick-area" }, tickBox(path, "Select this whole folder")),
          caption("This whole folder", path),
        ),
      list,
    );
  }, visit.signal);

  const search = searchField("Search folders and files", visit, content.reload);
  const addButton = iconButton("plus", "Add source", add, "soft");
  const [cards, musicFolder] = await Promise.all([
    sourceCards(path.split("/")[0], visit.signal, (count) => {
      welcome.hidden = count > 0;
      search.hidden = addButton.hidden = content.element.hidden = count === 0;
    }),
    !path && musicFolderCard(visit.signal),
    content.reload(),
  ]);
  const phoneButton = !path && iconButton("phone", "Connect a phone", connectPhone, "soft");
  const top = heading(legible(baseName(path)) || "Sync", phoneButton, addButton);
  if (path) top.prepend(backButton(parentOf(path) ? syncLink(parentOf(path)) : "#/sync"));
  const folders = h("div", { class: "source-cards" }, musicFolder, cards);
  return h("div", { class: "screen sync" }, top, folders, welcome, search, content.element, selectionBar(visit.signal));
}
