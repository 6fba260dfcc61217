import { albumOf } from "../core/catalog.js";
import { go } from "../core/history.js";
import { isInLibrary, oneSong } from "../core/music.js";
import { albumLink, artistLink } from "../core/routes.js";
import { showMenu } from "./dialogs.js";
import { queueingChoices } from "./menus.js";
import { opinionBar } from "./opinion-controls.js";
import { play, startRadio } from "./playing.js";
import { showSongDetails } from "./song-details.js";

/** @typedef {import("../core/music.js").Song} Song */
/** @typedef {import("./dialogs.js").MenuItem} MenuItem */

/** @param {Song} song */
const goToAlbum = async (song) => go(albumLink((await albumOf(song)).album));

/** @param {Song} song */
const goToArtist = async (song) => go(artistLink((await albumOf(song)).tracks[0].artists[0]));

/**
 * @param {Song} song
 * @param {EventTarget | null} anchor
 * @param {object} options
 * @param {boolean} [options.isOnItsAlbum]
 * @param {boolean} [options.isQueued] Then it needs no way to be played in place of the queue.
 * @param {MenuItem[]} [options.more]
 */
export function showSongMenu(song, anchor, { isOnItsAlbum = false, isQueued = false, more = [] } = {}) {
  const alone = oneSong(song);
  /** @type {() => MenuItem[]} */
  const libraryItems = () => [
    { icon: "radio", label: "Start radio", run: () => startRadio(song) },
    !isOnItsAlbum && { icon: "album", label: "Go to album", run: () => goToAlbum(song) },
    { icon: "artist", label: "Go to artist", run: () => goToArtist(song) },
    { icon: "info", label: "Details", run: () => showSongDetails(song) },
  ];
  return showMenu(
    song.title,
    [
      !isQueued && { icon: "play", label: "Play", run: () => play(alone) },
      ...queueingChoices(alone),
      ...(isInLibrary(song) ? libraryItems() : []),
      ...more,
      isInLibrary(song) && opinionBar({ kind: "song", key: song.uri }),
    ],
    anchor,
  );
}
