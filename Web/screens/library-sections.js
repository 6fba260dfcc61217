// What each of the library's sections shows, and how it can be sorted.

import { letters } from "../core/browsing.js";
import { albums, artists } from "../core/catalog.js";
import { h } from "../core/dom.js";
import { compare } from "../core/format.js";
import { go } from "../core/history.js";
import { EVERYTHING, songsMatching } from "../core/music.js";
import { playlists } from "../core/playlists.js";
import { composerLink } from "../core/routes.js";
import { albumCard } from "../parts/cards.js";
import { button, notice, nothingYet } from "../parts/controls.js";
import { allAtOnce } from "../parts/paged-items.js";
import { playButtons } from "../parts/playing.js";
import { createPlaylist } from "../parts/playlist-actions.js";
import { readyMadeLinks } from "../parts/ready-made.js";
import { artistRow, playlistRow } from "../parts/rows.js";
import { rowsOf } from "../parts/song-row.js";
import { windowedList } from "../parts/windowed-list.js";
import { folderList } from "./folders.js";
import { decades, genreTiles } from "./genres-and-years.js";

/**
 * @typedef {object} Section
 * @property {Record<string, string>} [orders] By their labels. The first is the default.
 * @property {(signal: AbortSignal, order: string) => Promise<Node>} show
 */

const ARTIST_ORDERS = { Name: "Name", "Most songs": "Songs" };

/** @param {string} order */
async function sortedPlaylists(order) {
  const lists = (await playlists({ withFiles: true })).filter(({ kind }) => kind !== "readyMade");
  // Rips often bring a file for each album, which must not bury the user's own playlists.
  return lists.sort(
    (a, b) =>
      Number(a.kind === "file") - Number(b.kind === "file") ||
      (order === "name" ? compare(a.title, b.title) : compare(b.modified, a.modified)),
  );
}

/** @type {Section["show"]} */
async function showPlaylists(signal, order) {
  const [readyMade, list] = await Promise.all([
    readyMadeLinks(),
    windowedList({
      label: "Playlists",
      layout: "columns",
      render: playlistRow,
      changes: ["stored_playlist", "database"],
      signal,
      load: allAtOnce(() => sortedPlaylists(order)),
      empty: notice("playlist", "No playlists yet", "Make one here, or save the queue as one."),
    }),
  ]);
  const buttons = h(
    "div",
    { class: "play-buttons" },
    button("plus", "New playlist", createPlaylist),
    button("rules", "Smart playlist", () => go("#/library/playlist/rules")),
  );
  return h("div", {}, readyMade, buttons, list);
}

/** @type {Section["show"]} */
const showArtists = (signal, order) =>
  windowedList({
    label: "Artists",
    layout: "columns",
    render: (artist) => artistRow(artist),
    changes: ["database"],
    signal,
    load: (start, end) => artists(["sort", order], start, end),
    letters: order === "Name" ? () => letters("artists") : undefined,
    empty: nothingYet("artist", "No artists yet"),
  });

/** @type {Section["show"]} */
const showComposers = (signal, order) =>
  windowedList({
    label: "Composers",
    layout: "columns",
    render: (composer) => artistRow(composer, composerLink(composer)),
    changes: ["database"],
    signal,
    load: (start, end) => artists(["composers", "sort", order], start, end),
    letters: order === "Name" ? () => letters("composers") : undefined,
    empty: nothingYet("composer", "No composers yet", "Songs that name their composer show here."),
  });

/** @type {Section["show"]} */
const showAlbums = (signal, order) =>
  windowedList({
    label: "Albums",
    layout: "cards",
    render: (album) => albumCard(album),
    changes: ["database"],
    signal,
    load: (start, end) => albums(["all", "sort", order], start, end),
    letters: order.startsWith("Album") ? () => letters("albums", order) : undefined,
    empty: nothingYet("album", "No albums yet"),
  });

/** @type {Section["show"]} */
async function showSongs(signal, sort) {
  const songs = songsMatching("All songs", EVERYTHING, { sort });
  const [tag, isAlphabetical] = sort.split("/");
  const list = await windowedList({
    label: "Songs",
    load: songs.load,
    render: rowsOf(songs),
    changes: ["database"],
    signal,
    letters: isAlphabetical ? () => letters("songs", tag) : undefined,
    empty: nothingYet("song", "No songs yet"),
  });
  return h("div", {}, playButtons(songs), list);
}

/** @type {Record<string, Section>} */
export const CONTENTS = {
  playlists: { show: showPlaylists, orders: { Name: "name", "Recently changed": "modified" } },
  artists: { show: showArtists, orders: ARTIST_ORDERS },
  albums: {
    show: showAlbums,
    orders: { Artist: "AlbumArtist", Title: "Album", "Newest first": "-Date", "Recently added": "-Added" },
  },
  songs: {
    show: showSongs,
    orders: { Title: "Title/folded", Artist: "Artist/folded", Album: "Album/folded", "Recently added": "-Added" },
  },
  genres: { show: genreTiles },
  composers: { show: showComposers, orders: ARTIST_ORDERS },
  years: { show: decades },
  folders: { show: (signal) => folderList("", signal) },
};
