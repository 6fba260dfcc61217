// How an album, an artist and a playlist look in a list.

import { h } from "../core/dom.js";
import { counted, day, dotted } from "../core/format.js";
import { loadMenus } from "../core/later.js";
import { askUnprompted } from "../core/mpd.js";
import { range, songsIn } from "../core/music.js";
import { albumLink, artistLink, playlistLink } from "../core/routes.js";
import { albumMenuButton } from "./cards.js";
import { moreButton } from "./controls.js";
import { albumCover, caption, cover, mosaic, portrait, rowLink, songsForMosaic, tile } from "./covers.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/catalog.js").Artist} Artist */
/** @typedef {import("../core/playlists.js").Playlist} Playlist */

/** A playlist's picture is made from so many of its first songs. */
const PICTURED_SONGS = 30;

/** @param {import("../core/catalog.js").Album} album */
export function albumRow(album) {
  const text = caption(album.title, dotted("Album", album.byline, album.edition));
  return h("div", { class: "row" }, rowLink(albumLink(album), albumCover(album, 128), text), albumMenuButton(album));
}

/** @param {Artist} artist */
export const artistMenuButton = (artist) =>
  moreButton(artist.name, async (anchor) => (await loadMenus()).showArtistMenu(artist, anchor));

/** @param {Artist} artist */
export function artistRow(artist, link = artistLink(artist)) {
  const detail = dotted(artist.albums > 0 && counted(artist.albums, "album"), counted(artist.songs, "song"));
  const text = caption(artist.name, detail);
  return h("div", { class: "row" }, rowLink(link, portrait(artist, 128), text), artistMenuButton(artist));
}

/**
 * @param {Playlist} playlist
 * @returns {{ detail: string, picture: import("./icons.js").IconName }}
 */
function lookOf({ name, kind, modified, comment, error }) {
  if (kind === "file") return { detail: name, picture: "playlist" };
  if (kind === "stored") return { detail: modified ? `Changed ${day(modified)}` : "Playlist", picture: "playlist" };
  if (error) return { detail: error, picture: "warning" };
  return { detail: dotted("Smart playlist", comment), picture: "rules" };
}

/**
 * @param {string} name Of a playlist.
 * @param {HTMLElement} standIn Stays if the playlist has no songs.
 */
async function showCovers(name, standIn) {
  const songs = songsForMosaic(songsIn(await askUnprompted("listplaylistinfo", name, range(0, PICTURED_SONGS))));
  if (songs.length > 0) standIn.replaceWith(mosaic(songs.map(({ uri, album }) => cover(uri, album, 128))));
}

/** @param {Playlist} playlist */
export function playlistRow(playlist) {
  const { name, title, kind, error, hasEditableRules } = playlist;
  const { detail, picture } = lookOf(playlist);
  const sign = tile(title, icon(picture), "vivid");
  // Rules take long to work out, and files come by the thousand.
  if (kind === "stored") showCovers(name, sign).catch((failure) => console.info("No covers", failure));
  return h(
    "div",
    { class: error ? "row broken" : "row" },
    rowLink(playlistLink(name, kind === "file"), sign, caption(title, detail)),
    (!error || hasEditableRules) &&
      moreButton(title, async (anchor) => (await loadMenus()).showPlaylistMenu(playlist, anchor)),
  );
}
