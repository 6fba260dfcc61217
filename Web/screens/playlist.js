import { fill, h } from "../core/dom.js";
import { counted, dotted, legible, playTime } from "../core/format.js";
import { replace } from "../core/history.js";
import { ask, fields, run, unlessMissing } from "../core/mpd.js";
import { NO_SONGS, songsOfPlaylist } from "../core/music.js";
import { describePlaylist } from "../core/playlists.js";
import { PLAYLISTS, playlistLink } from "../core/routes.js";
import { moreButton, notice } from "../parts/controls.js";
import { cover, mosaic, songsForMosaic, tile } from "../parts/covers.js";
import { downloadButton } from "../parts/download.js";
import { hero } from "../parts/hero.js";
import { icon } from "../parts/icons.js";
import { showPlaylistMenu } from "../parts/menus.js";
import { smartLook } from "../parts/ready-made.js";
import { handle } from "../parts/reordering.js";
import { listedSongRow } from "../parts/song-row.js";
import { windowedList } from "../parts/windowed-list.js";

/** @typedef {import("../core/music.js").Song} Song */
/** @typedef {Song & { version?: string }} Entry Knows its playlist's version, which another client may change. */
/** @typedef {import("../core/playlists.js").Playlist} Playlist */

const KINDS = {
  stored: "Playlist",
  file: "Playlist file, read-only",
  smart: "Smart playlist",
  readyMade: "Updates by itself",
  mix: "New every day",
};

/** @param {Playlist} playlist */
const isSmart = ({ kind }) => kind !== "stored" && kind !== "file";

/** @param {Playlist} playlist */
const iconOf = (playlist) => (isSmart(playlist) ? smartLook(playlist.name).icon : "playlist");

/**
 * @param {Song[]} songs
 * @param {Playlist} playlist
 */
function pictureOf(songs, playlist) {
  if (songs.length === 0) return mosaic([tile(playlist.title, icon(iconOf(playlist)), "vivid")]);
  return mosaic(songs.map((song) => cover(song.uri, song.album, 400)));
}

/**
 * Says why there are no songs.
 * @param {Playlist} playlist
 * @param {boolean} exists
 */
function emptyNotice(playlist, exists) {
  if (playlist.error) return notice("warning", "Its rules cannot be read", legible(playlist.error));
  if (!exists) return notice("playlist", "This playlist no longer exists");
  if (isSmart(playlist)) return notice(iconOf(playlist), "No songs yet", smartLook(playlist.name).advice);
  const advice = playlist.kind === "stored" ? "Choose “Add to playlist” on any song, album or artist." : "";
  return notice("playlist", "No songs yet", advice);
}

/**
 * @param {string} name Of a stored playlist.
 * @returns {import("../parts/song-selection.js").List}
 */
function editableSongs(name) {
  const songs = songsOfPlaylist(name);

  /** @param {Map<number, Entry>} entries By their positions. */
  async function remove(entries) {
    const [version = "", ...otherVersions] = new Set([...entries.values()].map((entry) => entry.version));
    if (otherVersions.length > 0) throw new Error("The playlist has changed since you began to select.");
    // The first edit checks the version, and ends the list if that fails. From the end, no edit shifts the next.
    const [last, ...earlier] = [...entries.keys()].sort((a, b) => b - a);
    const others = earlier.map((position) => ["playlistdelete", name, position]);
    await run([["playlistedit", name, version, "delete", last], ...others]);
  }
  return {
    ...songs,
    async load(start, end) {
      const { version } = fields(await ask("playlistversion", name));
      const page = await songs.load(start, end);
      return { ...page, items: page.items.map((song) => ({ ...song, version })) };
    },
    removal: { label: "Remove from playlist", run: remove },
  };
}

/** @type {import("../core/routes.js").Screen} */
export async function playlistScreen({ query, signal }) {
  const isFile = query.has("file");
  const name = query.get(isFile ? "file" : "name") || "";
  let playlist = await describePlaylist(name, isFile);
  const isEditable = playlist.kind === "stored";
  const hasRules = isSmart(playlist);
  const songs = isEditable ? editableSongs(name) : songsOfPlaylist(name, playlist.title);
  const comment = h("p", { class: "comment" });
  const detail = h("p", { class: "detail" });
  const picture = h("span", { class: "picture" });
  const empty = h("div");
  let pictured = "";

  /** @param {Song[]} firstSongs */
  function showPicture(firstSongs) {
    const ofEachAlbum = songsForMosaic(firstSongs);
    const uris = JSON.stringify(ofEachAlbum.map(({ uri }) => uri));
    if (uris !== pictured) fill(picture, pictureOf(ofEachAlbum, playlist));
    pictured = uris;
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  async function load(start, end) {
    // Its rules may have been mended or broken since.
    if (hasRules && start === 0 && detail.textContent) playlist = await describePlaylist(name, isFile);
    const found = playlist.error ? null : await unlessMissing(songs.load(start, end));
    const page = found || NO_SONGS;
    fill(empty, emptyNotice(playlist, found !== null));
    fill(comment, legible(playlist.comment));
    const length = page.total > 0 && playTime(page.seconds);
    detail.textContent = dotted(KINDS[playlist.kind], counted(page.total, "song"), length);
    if (start === 0) showPicture(page.items);
    return page;
  }

  /** @type {(entry: Entry, from: number, to: number) => unknown} */
  const move = ({ version = "" }, from, to) => ask("playlistedit", name, version, "move", from, to);
  const list = await windowedList({
    label: "Songs",
    changes: ["stored_playlist", "database", ...(hasRules ? ["sticker"] : [])],
    signal,
    empty,
    load,
    render: (song, index) => listedSongRow(songs, song, index, { tools: [isEditable && handle(song.title)] }),
    onMove: isEditable ? move : undefined,
  });

  /** @param {string | null} newName Null for a playlist that was deleted. */
  const showRenamed = (newName) => replace(newName ? playlistLink(newName) : PLAYLISTS);
  const tools = [
    downloadButton({ kind: "playlist", key: name, title: playlist.title }, signal),
    moreButton(playlist.title, (anchor) => showPlaylistMenu(playlist, anchor, showRenamed)),
  ];
  return h("div", { class: "screen" }, ...hero(songs, { picture, lines: [comment, detail], tools, signal }), list);
}
