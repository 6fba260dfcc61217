// The first screen: what the user was hearing, and what they might like to hear again.

import { albumPage, listAlbums, mixesIn } from "../core/catalog.js";
import { fill, h } from "../core/dom.js";
import { keepFresh } from "../core/events.js";
import { playTime } from "../core/format.js";
import { loadPlaying } from "../core/later.js";
import { records, run } from "../core/mpd.js";
import { oneSong, songIn } from "../core/music.js";
import { FAVOURITES, playlistLink } from "../core/routes.js";
import { albumCard, mixCard, shelf } from "../parts/cards.js";
import { addMusicLink, attempt, heading, nothingYet } from "../parts/controls.js";
import { caption, cover, rowLink, tile } from "../parts/covers.js";
import { icon } from "../parts/icons.js";
import { accountButton } from "../parts/login.js";

/** @typedef {import("../core/mpd.js").Reply} Reply */

const ALBUMS_PER_SHELF = 16;
const MOST_TO_CONTINUE = 6;

/** @type {Record<string, { title: string, list: string[] }>} The lists are as `listalbums` names them. */
export const SHELVES = {
  played: { title: "Recently played", list: ["played"] },
  added: { title: "Recently added", list: ["all", "sort", "-Added"] },
  loved: { title: "Favourites", list: ["loved"] },
  frequent: { title: "Most played", list: ["frequent"] },
  neglected: { title: "Not heard for a year", list: ["neglected"] },
};

/** @param {import("../core/mpd.js").Fields} bookmark */
function unfinishedCard(bookmark) {
  const song = songIn(bookmark);
  const elapsed = Number(bookmark.elapsed);
  const resume = attempt(async () => (await loadPlaying()).play(oneSong(song)));
  const text = caption(song.title, song.artist || song.album);
  const progress = h("progress", { max: song.duration, value: elapsed, "aria-hidden": "true" });
  text.append(h("span", { class: "left" }, progress, `${playTime(song.duration - elapsed)} left`));
  return h("button", { type: "button", class: "unfinished", onclick: resume }, cover(song.uri, song.album, 400), text);
}

function favouriteSongsCard() {
  const picture = tile("", icon("heart"), "vivid loved");
  const link = rowLink(playlistLink(FAVOURITES), picture, caption("Favourite songs", "Playlist"));
  return h("div", { class: "card" }, link);
}

/**
 * @param {string} name
 * @param {Reply} reply
 */
function albumShelf(name, reply) {
  const { total, items } = albumPage(reply);
  const cards = items.map((album) => albumCard(album));
  if (name === "loved") cards.unshift(favouriteSongsCard());
  return shelf(SHELVES[name].title, cards, { link: total > 0 ? `#/home/shelf?list=${name}` : undefined });
}

/** @type {import("../core/routes.js").Screen} */
export async function homeScreen({ signal }) {
  /** @type {{ command: import("../core/mpd.js").Command, render: (reply: Reply) => HTMLElement | false }[]} */
  const parts = [
    {
      command: ["bookmarks"],
      render(reply) {
        const cards = records(reply, "file").slice(0, MOST_TO_CONTINUE).map(unfinishedCard);
        return shelf("Continue listening", cards, { style: "wide" });
      },
    },
    { command: ["mixes"], render: (reply) => shelf("Mixes for today", mixesIn(reply).map(mixCard), { style: "tall" }) },
    ...Object.entries(SHELVES).map(([name, { list }]) => ({
      command: listAlbums(list, 0, ALBUMS_PER_SHELF),
      render: (/** @type {Reply} */ reply) => albumShelf(name, reply),
    })),
  ];
  const places = parts.map(() => h("div"));
  /** @type {string[]} A shelf that has not changed keeps its covers, its focus and how far it is scrolled. */
  const shown = [];
  const emptiness = h("div");
  const account = h("span", { class: "phone-only" }, accountButton());
  const element = h(
    "div",
    { class: "screen home" },
    heading("Home", addMusicLink(), account),
    emptiness,
    h("div", { class: "shelves" }, ...places),
  );

  async function load() {
    const replies = await run(parts.map(({ command }) => command));
    replies.forEach((reply, index) => {
      const content = JSON.stringify(reply);
      if (content !== shown[index]) fill(places[index], parts[index].render(reply));
      shown[index] = content;
    });
    const isEmpty = !replies.some((reply) => albumPage(reply).total > 0);
    element.classList.toggle("empty", isEmpty);
    fill(emptiness, isEmpty && nothingYet("album", "No music yet"));
  }
  await load();
  keepFresh(["database", "sticker"], load, signal);
  return element;
}
