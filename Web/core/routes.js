// Addresses within the page.

/** @typedef {{ path: string[], query: URLSearchParams, signal: AbortSignal }} Visit */
/** @typedef {(visit: Visit) => Promise<HTMLElement>} Screen */

export const HOME = "#/home";
export const LIBRARY = "#/library/albums";
export const PLAYLISTS = "#/library/playlists";
export const FAVOURITES = "smart://favourites";

/**
 * @param {string} path
 * @param {Record<string, string>} query
 */
const link = (path, query) => `#/${path}?${new URLSearchParams(query)}`;

/** @param {string} path */
export const syncLink = (path) => link("sync", { path });

/** @param {{ id: string }} album */
export const albumLink = ({ id }) => link("library/album", { id });

/** @param {{ id: string }} artist */
export const artistLink = ({ id }) => link("library/artist", { id });

/** @param {{ id: string }} artist */
export const artistSongsLink = ({ id }) => link("library/artist/songs", { id });

/** @param {{ id: string }} composer */
export const composerLink = ({ id }) => link("library/composer", { id });

/** @param {string} name */
export const genreLink = (name) => link("library/genre", { name });

/**
 * @param {number} first
 * @param {number} last
 */
export const yearsLink = (first, last) => link("library/year", { first: String(first), last: String(last) });

/** @param {string} path */
export const folderLink = (path) => (path ? link("library/folder", { path }) : "#/library/folders");

/** @param {string} name */
export const playlistLink = (name, isFile = false) => link("library/playlist", { [isFile ? "file" : "name"]: name });

/**
 * @param {"edit" | "copy"} purpose
 * @param {string} name Of a smart playlist.
 */
export const rulesLink = (purpose, name) => link("library/playlist/rules", { [purpose]: name });
