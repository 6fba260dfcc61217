// The parts of the page that its first screen does without. On a slow link, each file would make that wait.

/** @typedef {import("./routes.js").Screen} Screen */

const STYLE_SHEETS = ["rows", "library", "hero", "sheets", "full-player", "panes", "rules", "sync", "offline"];

/** @type {Record<string, () => Promise<Screen>>} By the address's path. */
const SCREENS = {
  library: async () => (await import("../screens/library.js")).libraryScreen,
  "library/album": async () => (await import("../screens/album.js")).albumScreen,
  "library/artist": async () => (await import("../screens/artist.js")).artistScreen,
  "library/artist/songs": async () => (await import("../screens/artist.js")).artistSongsScreen,
  "library/composer": async () => (await import("../screens/artist.js")).artistScreen,
  "library/playlist": async () => (await import("../screens/playlist.js")).playlistScreen,
  "library/playlist/rules": async () => (await import("../screens/rules.js")).rulesScreen,
  "library/genre": async () => (await import("../screens/album-lists.js")).genreScreen,
  "library/year": async () => (await import("../screens/album-lists.js")).yearScreen,
  "library/folder": async () => (await import("../screens/folders.js")).folderScreen,
  "home/shelf": async () => (await import("../screens/album-lists.js")).shelfScreen,
  search: async () => (await import("../screens/search.js")).searchScreen,
  radio: async () => (await import("../screens/radio.js")).radioScreen,
  downloads: async () => (await import("../screens/downloads.js")).downloadsScreen,
  sync: async () => (await import("../screens/sync.js")).syncScreen,
};

/** @type {Promise<unknown> | undefined} */
let styles;

/** @param {string} name */
function addStyleSheet(name) {
  const first = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=stylesheet]"));
  const link = document.createElement("link");
  link.rel = "stylesheet";
  link.href = new URL(`${name}.css`, first.href).href;
  document.head.append(link);
  return new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = reject;
  });
}

export class PartMissing extends Error {}

/**
 * Waits for a module, and for the styles of what it shows.
 * @template Module
 * @param {Promise<Module>} loading
 */
async function withStyles(loading) {
  styles = styles || Promise.all(STYLE_SHEETS.map(addStyleSheet));
  try {
    return (await Promise.all([loading, styles]))[0];
  } catch (error) {
    console.info("Not loaded", error);
    throw new PartMissing("A part of the page did not arrive. Load the page again.");
  }
}

/** @param {string} path Any that is unknown stands for the library. */
export const loadScreen = (path) => withStyles(SCREENS[Object.keys(SCREENS).includes(path) ? path : "library"]());
export const loadFullPlayer = () => withStyles(import("../screens/player.js"));
export const loadChooser = () => withStyles(import("../screens/chooser.js"));
export const loadMenus = () => withStyles(import("../parts/menus.js"));
export const loadSongMenu = () => withStyles(import("../parts/song-menu.js"));
export const loadPlaying = () => withStyles(import("../parts/playing.js"));

/** Fetches all the rest while the server is there, since Chromium never tries a failed module again. */
export async function loadAll() {
  for (const load of [loadMenus, loadFullPlayer, loadSongMenu]) await load();
  for (const path of Object.keys(SCREENS)) await loadScreen(path);
}
