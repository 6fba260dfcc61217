// The playlists that every library has.

import { h } from "../core/dom.js";
import { smartPlaylists } from "../core/playlists.js";
import { FAVOURITES, playlistLink } from "../core/routes.js";
import { icon } from "./icons.js";

/** @typedef {{ icon: import("./icons.js").IconName, advice: string }} Look The advice says how the list fills. */

/** @type {Map<string, Look>} */
const LOOKS = new Map([
  [FAVOURITES, { icon: "heart", advice: "Tap the heart in the player, or in the menu of any song." }],
  ["smart://recently-added", { icon: "sparkle", advice: "Music that you add shows here, the newest first." }],
  ["smart://recently-played", { icon: "clock", advice: "Songs show here once you have played them." }],
  ["smart://most-played", { icon: "chart", advice: "The songs that you play most often show here." }],
  ["smart://forgotten", { icon: "hourglass", advice: "Songs that you love show here after a year without a play." }],
]);

/**
 * @param {string} name Of a smart playlist, ready-made or not.
 * @returns {Look}
 */
export const smartLook = (name) => LOOKS.get(name) || { icon: "rules", advice: "Songs that fit its rules show here." };

export async function readyMadeLinks() {
  const lists = (await smartPlaylists()).filter(({ kind }) => kind === "readyMade");
  return h(
    "nav",
    { class: "ready-made", "aria-label": "Ready-made playlists" },
    ...lists.map(({ name, title }) =>
      h("a", { href: playlistLink(name) }, icon(smartLook(name).icon), h("span", {}, title)),
    ),
  );
}
