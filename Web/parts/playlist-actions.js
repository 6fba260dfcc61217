// Making, filling, renaming and deleting playlists.

import { compare } from "../core/format.js";
import { go } from "../core/history.js";
import { ask } from "../core/mpd.js";
import { playlists } from "../core/playlists.js";
import { playlistLink, rulesLink } from "../core/routes.js";
import { player } from "../players/active.js";
import { toast } from "./controls.js";
import { askForText, confirmLoss, showMenu } from "./dialogs.js";

/** @typedef {import("./dialogs.js").Choice} Choice */

/**
 * Null if the user gives none.
 * @param {string} title
 */
async function askForName(title, oldName = "") {
  const taken = (await playlists()).map((playlist) => playlist.name);
  let value = oldName;
  let detail = "";
  for (;;) {
    const name = await askForText(title, { label: "Playlist name", verb: "Save", value, detail });
    if (name === null || name === oldName) return null;
    if (taken.includes(name)) detail = "Another playlist has this name.";
    else if (name.includes("/")) detail = "A name cannot hold a slash.";
    else return name;
    value = name;
  }
}

export async function createPlaylist() {
  const name = await askForName("New playlist");
  if (!name) return;
  await ask("playlistcreate", name);
  go(playlistLink(name));
}

export async function saveQueue() {
  const name = await askForName("Save the queue");
  if (!name) return;
  await player().save(name);
  go(playlistLink(name));
}

/** @param {import("../core/music.js").Collection} songs */
export async function addToPlaylist(songs) {
  /** @param {string | null} name */
  async function add(name) {
    if (!name) return;
    toast(`Adding to ${name}…`);
    await songs.addTo(name);
    toast(`Added to ${name}`);
  }
  const editable = (await playlists()).filter(({ kind }) => kind === "stored");
  const names = editable.map((playlist) => playlist.name).sort(compare);
  await showMenu("Add to playlist", [
    { icon: "plus", label: "New playlist…", run: async () => add(await askForName("New playlist")) },
    ...names.map((name) => ({ label: name, run: () => add(name) })),
  ]);
}

/**
 * The ways in which this kind of playlist can be changed.
 * @param {import("../core/playlists.js").Playlist} playlist
 * @param {(newName: string | null) => unknown} onDone Null once it is deleted.
 * @returns {Choice[]}
 */
export function editingChoices({ name, kind, hasEditableRules, error }, onDone) {
  async function rename() {
    const newName = await askForName("Rename playlist", name);
    if (!newName) return;
    await ask("rename", name, newName);
    onDone(newName);
  }
  async function remove() {
    const detail = "Its songs stay in the library. This cannot be undone.";
    if (!(await confirmLoss(`Delete “${name}”?`, detail, "Delete"))) return;
    await ask(hasEditableRules ? "smartremove" : "rm", name);
    onDone(null);
  }
  /** @type {Choice} */
  const deletion = { icon: "trash", label: "Delete…", isDangerous: true, run: remove };
  if (kind === "stored") return [{ icon: "edit", label: "Rename…", run: rename }, deletion];
  const edit = () => go(rulesLink("edit", name));
  if (hasEditableRules) return [{ icon: "rules", label: "Edit rules", run: edit }, deletion];
  if (kind !== "smart" || error) return [];
  return [{ icon: "copy", label: "Edit a copy", run: () => go(rulesLink("copy", name)) }];
}
