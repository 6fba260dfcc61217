// How albums and mixes look in a grid or on a shelf.

import { songsOfAlbum } from "../core/catalog.js";
import { gliding, h } from "../core/dom.js";
import { legible } from "../core/format.js";
import { loadMenus, loadPlaying } from "../core/later.js";
import { songsOfPlaylist } from "../core/music.js";
import { albumLink, playlistLink } from "../core/routes.js";
import { iconButton, moreButton } from "./controls.js";
import { albumCover, caption, mosaic, rowLink, tinted } from "./covers.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/catalog.js").Album} Album */

/**
 * A shortcut for the mouse, over a card's picture. The keyboard has the same in the card's menu.
 * @param {import("../core/music.js").Collection} songs
 */
function quickPlay(songs) {
  const element = iconButton("play", `Play ${songs.title}`, async () => (await loadPlaying()).play(songs), "quick");
  element.tabIndex = -1;
  return element;
}

/** @param {Album} album */
export const albumMenuButton = (album) =>
  moreButton(album.title, async (anchor) => (await loadMenus()).showAlbumMenu(album, anchor));

/**
 * @param {Album} album
 * @param {{ showsYear?: boolean }} options The year takes the artist's place among their own albums.
 */
export function albumCard(album, { showsYear = false } = {}) {
  const picture = albumCover(album, 400);
  const link = rowLink(albumLink(album), picture, caption(album.title, showsYear ? album.year : album.byline));
  if (album.edition) {
    picture.append(h("span", { class: "edition" }, legible(album.edition)));
    // The picture is hidden from screen readers, and two copies must differ for them too.
    link.title = legible(album.edition);
  }
  return h("div", { class: "card" }, link, quickPlay(songsOfAlbum(album)), albumMenuButton(album));
}

/** @param {import("../core/catalog.js").Mix} mix */
export function mixCard({ name, title, comment, albumIDs }) {
  const picture = mosaic(albumIDs.map((id) => albumCover({ id, title: id }, 400)));
  const link = rowLink(playlistLink(name), picture, caption(title, comment));
  return tinted(h("div", { class: "card mix" }, link, quickPlay(songsOfPlaylist(name, title))), title);
}

/**
 * @param {string} title
 * @param {string} [link] To all of what the section shows a part of.
 */
export const sectionTitle = (title, link) =>
  h("h2", {}, link ? h("a", { href: link, class: "see-all" }, title, icon("forward")) : title);

/**
 * A row of cards that scrolls sideways. Nothing, if there are none.
 * @param {string} title
 * @param {HTMLElement[]} cards
 * @param {{ link?: string, style?: string }} options
 */
export function shelf(title, cards, { link, style = "" } = {}) {
  const row = h("div", { class: "cards" }, ...cards);
  /** @param {number} direction */
  const turn = (direction) => row.scrollBy({ left: direction * row.clientWidth * 0.8, behavior: gliding() });
  // A mouse's wheel does not scroll sideways.
  const earlier = iconButton("back", `Scroll ${title} back`, () => turn(-1));
  const later = iconButton("back", `Scroll ${title} on`, () => turn(1), "mirrored");
  function showEnds() {
    earlier.disabled = row.scrollLeft < 1;
    later.disabled = row.scrollLeft > row.scrollWidth - row.clientWidth - 1;
  }
  const heading = h("header", {}, sectionTitle(title, link), earlier, later);
  const section = h("section", { class: `shelf ${style}`, onpointerenter: showEnds }, heading, row);
  row.addEventListener("scroll", showEnds, { passive: true });
  earlier.tabIndex = later.tabIndex = -1;
  return cards.length > 0 && section;
}
