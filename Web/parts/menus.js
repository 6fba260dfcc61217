// The menus of albums, artists, playlists and other lists of songs.

import { songsOfAlbum, songsOfArtist } from "../core/catalog.js";
import { go } from "../core/history.js";
import { songsOfPlaylist } from "../core/music.js";
import { artistLink } from "../core/routes.js";
import { showMenu } from "./dialogs.js";
import { downloadChoice } from "./download.js";
import { opinionBar } from "./opinion-controls.js";
import { enqueue, play } from "./playing.js";
import { addToPlaylist, editingChoices } from "./playlist-actions.js";

/** @typedef {import("../core/music.js").Collection} Collection */
/** @typedef {import("./dialogs.js").Choice} Choice */
/** @typedef {EventTarget | null} Anchor */

/**
 * @param {Collection} songs
 * @returns {Choice[]}
 */
export const queueingChoices = (songs) => [
  { icon: "playNext", label: "Play next", run: () => enqueue(songs, true) },
  { icon: "playLast", label: "Add to queue", run: () => enqueue(songs, false) },
  { icon: "playlist", label: "Add to playlist…", run: () => addToPlaylist(songs) },
];

/**
 * @param {Collection} songs
 * @param {Anchor} anchor
 * @param {import("./dialogs.js").MenuItem[]} more
 */
export const showSongsMenu = (songs, anchor, ...more) =>
  showMenu(
    songs.title,
    [
      { icon: "play", label: "Play", run: () => play(songs) },
      { icon: "shuffle", label: "Shuffle", run: () => play(songs, { shuffles: true }) },
      ...queueingChoices(songs),
      ...more,
    ],
    anchor,
  );

/**
 * @param {import("../core/catalog.js").Album} album
 * @param {Anchor} anchor
 */
export const showAlbumMenu = (album, anchor) =>
  showSongsMenu(
    songsOfAlbum(album),
    anchor,
    downloadChoice({ kind: "album", key: album.id, title: album.title }),
    { icon: "artist", label: "Go to artist", run: () => go(artistLink(album.artists[0])) },
    opinionBar({ kind: "album", key: album.id }),
  );

/**
 * @param {import("../core/catalog.js").ArtistName} artist
 * @param {Anchor} anchor
 */
export const showArtistMenu = (artist, anchor) =>
  showSongsMenu(
    songsOfArtist(artist),
    anchor,
    downloadChoice({ kind: "artist", key: artist.id, title: artist.name }),
    opinionBar({ kind: "artist", key: artist.id }),
  );

/**
 * @param {import("../core/playlists.js").Playlist} playlist
 * @param {Anchor} anchor
 * @param {Parameters<typeof editingChoices>[1]} onRenamed
 */
export function showPlaylistMenu(playlist, anchor, onRenamed = () => undefined) {
  const { name, title, error } = playlist;
  const editing = editingChoices(playlist, onRenamed);
  if (error && editing.length > 0) return showMenu(title, editing, anchor);
  const download = downloadChoice({ kind: "playlist", key: name, title });
  return showSongsMenu(songsOfPlaylist(name, title), anchor, download, ...editing);
}
