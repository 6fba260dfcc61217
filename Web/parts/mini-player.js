// The bar that shows the current song below every screen.

import { fill, h } from "../core/dom.js";
import { follow } from "../players/active.js";
import { iconLink } from "./controls.js";
import { caption } from "./covers.js";
import { chooserButton, currentCover, seekBar, transportButtons, troubleOf, volumeBar } from "./transport.js";

/**
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export function fillMiniPlayer(element, signal) {
  const text = h("span", { class: "text" });
  follow(signal, (state) => {
    const { song } = state;
    const latest = caption(song ? song.title : "Not playing", troubleOf(state) || (song ? song.artist : ""));
    // A tap is lost if its target is replaced between the press and the release.
    if (!latest.isEqualNode(text.firstChild)) fill(text, latest);
  });
  fill(
    element,
    h("a", { class: "main", href: "#/player", title: "Open the player" }, currentCover(128, signal), text),
    h("div", { class: "middle" }, transportButtons(signal), seekBar(signal)),
    h(
      "div",
      { class: "extras" },
      volumeBar(signal),
      chooserButton(signal),
      iconLink("queue", "Queue", "#/queue", "desktop-only"),
    ),
  );
}
