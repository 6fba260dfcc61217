// The sources, with their state and progress.

import { fill, h } from "../core/dom.js";
import { announce, keepFresh } from "../core/events.js";
import { counted, dotted } from "../core/format.js";
import { replace } from "../core/history.js";
import { Refusal, ask, fields, records } from "../core/mpd.js";
import { folderLink, syncLink } from "../core/routes.js";
import { iconButton } from "../parts/controls.js";
import { caption, rowLink, tile } from "../parts/covers.js";
import { confirmLoss, showMenu } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";

/** Progress raises no event. */
const POLL = 400;
/** @type {Record<string, string>} */
const JOBS = { waiting: "Waiting", indexing: "Looking for music", importing: "Importing", copying: "Copying" };

/**
 * Runs `unimport` or `sourceremove`, and asks again before it deletes the only copy of a song.
 * @param {string} command
 * @param {string} path
 */
export async function removeCarefully(command, path) {
  try {
    await ask(command, path);
  } catch (error) {
    if (!(error instanceof Refusal && error.needs === "force")) throw error;
    const detail =
      "Some originals are missing or damaged, so these may be the only good copies. They will be deleted for good.";
    if (await confirmLoss("Delete the copies too?", detail, "Delete")) await ask(command, path, "force");
  }
  announce("imports");
}

/** @param {string} reach */
const badge = (reach) => h("span", { class: `badge ${reach}` }, reach === "online" ? "Online" : "Offline");

/**
 * The folder that the server was started with. Nothing, if it has none.
 * @param {AbortSignal} signal
 */
export async function musicFolderCard(signal) {
  const element = h("div", { class: "source music-folder" });
  async function refresh() {
    const { folder = "", state, songs } = fields(await ask("musicfolder"));
    const link = rowLink(folderLink(""), tile("Music", icon("song")), caption("Music folder", folder));
    const rescan = iconButton("sync", "Look for changes in the music folder", () => ask("update"));
    const count = h("p", {}, badge(state), counted(Number(songs), "song"));
    element.hidden = !state;
    fill(element, h("div", { class: "row" }, link, rescan), h("div", { class: "state" }, count));
  }
  await refresh();
  keepFresh(["update", "database"], refresh, signal);
  return element;
}

/** @param {string} name */
function sourceCard(name) {
  async function remove() {
    if (
      !(await confirmLoss(
        `Remove “${name}”?`,
        "Its songs leave the library. The folder itself is not touched.",
        "Remove",
      ))
    )
      return;
    await removeCarefully("sourceremove", name);
    replace("#/sync");
  }
  const link = rowLink(syncLink(name));
  const state = h("div", { class: "state" });
  const element = h(
    "div",
    { class: "source" },
    h(
      "div",
      { class: "row" },
      link,
      iconButton("more", `More for ${name}`, ({ currentTarget }) =>
        showMenu(
          name,
          [
            { icon: "sync", label: "Look for changes", run: () => ask("update", name) },
            { icon: "trash", label: "Remove…", isDangerous: true, run: remove },
          ],
          currentTarget,
        ),
      ),
    ),
    state,
  );

  /** @param {import("../core/mpd.js").Fields} source */
  function show({ folder = "", state: reach, paths, songs, job, done, total, error }) {
    if (!link.hasChildNodes()) fill(link, tile(name, icon("folder")), caption(name, folder));
    const counts = dotted(counted(Number(paths), "path"), `${counted(Number(songs), "song")} imported`);
    fill(
      state,
      h(
        "p",
        {},
        badge(reach),
        job ? dotted(`${JOBS[job]}…`, done !== "0" && Number(done).toLocaleString("en")) : counts,
      ),
      job && h("progress", { "aria-label": JOBS[job], max: total, value: Number(total) > 0 && done }),
      error && h("p", { class: "problem" }, error),
    );
  }
  return { element, show };
}

/**
 * @param {string} only The name of the one source to show, if not all.
 * @param {AbortSignal} signal
 * @param {(count: number) => void} onCount
 */
export async function sourceCards(only, signal, onCount) {
  const element = h("div", { class: "sources" });
  /** @type {Map<string, ReturnType<sourceCard>>} */
  let cards = new Map();
  let timer = 0;
  async function refresh() {
    const all = records(await ask("sources"), "source");
    const sources = all.filter(({ source }) => !only || source === only);
    const before = [...cards.keys()].join("/");
    cards = new Map(
      sources.map((source) => {
        const card = cards.get(source.source) || sourceCard(source.source);
        card.show(source);
        return [source.source, card];
      }),
    );
    if (before !== [...cards.keys()].join("/")) fill(element, ...[...cards.values()].map((card) => card.element));
    onCount(all.length);
    clearTimeout(timer);
    if (sources.some((source) => source.job)) timer = setTimeout(() => announce("progress"), POLL);
  }
  await refresh();
  keepFresh(["mount", "update", "database", "progress"], refresh, signal);
  return element;
}
