// Albums and artists, as the server's catalog has them.

import { address, ask, fields } from "./mpd.js";
import { range, songsIn, songsMatching } from "./music.js";

/** @typedef {{ id: string, name: string }} ArtistName */
/** @typedef {ArtistName & { albums: number, appearances: number, songs: number }} Artist */
/**
 * @typedef {object} Album
 * @property {string} id
 * @property {string} title
 * @property {ArtistName[]} artists
 * @property {string} byline
 * @property {string} year
 * @property {string} format
 * @property {string} edition What tells it from other albums of its title and artist. Empty if there are none.
 * @property {number} songs
 * @property {number} seconds
 */
/**
 * A song on its album. `work` and `movement` are empty unless it is part of a work.
 * @typedef {object} Track
 * @property {import("./music.js").Song} song
 * @property {number} disc
 * @property {number} number
 * @property {string} work
 * @property {string} movement
 * @property {string} composer
 * @property {string} genre
 * @property {ArtistName[]} artists The main artists, then the guests.
 */
/** @typedef {{ name: string, title: string, comment: string, albumIDs: string[] }} Mix A playlist for today. */
/** @typedef {import("./mpd.js").Reply} Reply */
/** @typedef {"albums" | "appearances" | "compositions"} AlbumList */

/**
 * The lines of each record that begins at the key.
 * @param {Reply} reply
 * @param {string} key
 */
export function linesOfRecords(reply, key) {
  const starts = reply.flatMap(([name], index) => (name === key ? [index] : []));
  return starts.map((start, index) => reply.slice(start, starts[index + 1]));
}

/**
 * @param {Reply} lines
 * @returns {ArtistName[]}
 */
const artistsIn = (lines) =>
  linesOfRecords(lines, "artistid")
    .map(fields)
    .map(({ artistid, artistname }) => ({ id: artistid, name: artistname }));

/**
 * @param {Reply} lines
 * @returns {Album}
 */
export function albumIn(lines) {
  const { albumid, Album, year = "", albumformat, edition = "", songs, playtime } = fields(lines);
  const artists = artistsIn(lines);
  return {
    id: albumid,
    title: Album,
    artists,
    byline: artists.map((artist) => artist.name).join(", "),
    year,
    format: albumformat,
    edition,
    songs: Number(songs),
    seconds: Number(playtime),
  };
}

/**
 * @param {Reply} lines
 * @returns {Track}
 */
function trackIn(lines) {
  const { albumdisc, albumtrack, worktitle = "", movementtitle = "", Composer = "", Genre = "" } = fields(lines);
  return {
    song: songsIn(lines)[0],
    disc: Number(albumdisc) || 1,
    number: Number(albumtrack) || 0,
    work: worktitle,
    movement: movementtitle,
    composer: Composer,
    genre: Genre,
    artists: artistsIn(lines),
  };
}

/**
 * @param {Reply} lines
 * @returns {Artist}
 */
export function artistIn(lines) {
  const { artistid, artistname, ownalbums, appearances, songs } = fields(lines);
  return {
    id: artistid,
    name: artistname,
    albums: Number(ownalbums),
    appearances: Number(appearances),
    songs: Number(songs),
  };
}

/** @param {Reply} reply */
export const albumPage = (reply) => ({
  total: Number(fields(reply).albums),
  items: linesOfRecords(reply, "file").map(albumIn),
});

/** @param {Reply} reply */
function albumWithTracks(reply) {
  const [album, ...tracks] = linesOfRecords(reply, "file");
  return { album: albumIn(album), tracks: tracks.map(trackIn) };
}

/**
 * @param {(string | number)[]} list As the command `listalbums` names and sorts it.
 * @param {number} start
 * @param {number} end
 */
export const listAlbums = (list, start, end) => ["listalbums", ...list, "window", range(start, end)];

/** @param {Parameters<typeof listAlbums>} page */
export const albums = async (...page) => albumPage(await ask(...listAlbums(...page)));

/**
 * @param {string} id
 * @param {number} mostTracks
 */
export const album = async (id, mostTracks) =>
  albumWithTracks(await ask("albuminfo", id, "window", range(0, mostTracks)));

/**
 * The song's album, with that song as its only track.
 * @param {{ uri: string }} song
 */
export const albumOf = async (song) => albumWithTracks(await ask("trackinfo", song.uri));

/**
 * @param {string[]} list As the command `listartists` names and sorts it.
 * @param {number} start
 * @param {number} end
 */
export async function artists(list, start, end) {
  const reply = await ask("listartists", ...list, "window", range(start, end));
  return { total: Number(fields(reply).artists), items: linesOfRecords(reply, "artistid").map(artistIn) };
}

/** @param {string} id */
export const artist = async (id) => artistIn(await ask("artistinfo", id));

/**
 * @param {string} id
 * @param {AlbumList} list
 * @param {number} start
 * @param {number} end
 */
export const albumsOfArtist = async (id, list, start, end) =>
  albumPage(await ask("artistalbums", id, list, "window", range(start, end)));

/**
 * Their best loved and most played first.
 * @param {string} id
 * @param {number} count
 */
export const topSongs = async (id, count) => songsIn(await ask("topsongs", id, count));

/**
 * @param {Reply} reply To `mixes`.
 * @returns {Mix[]}
 */
export const mixesIn = (reply) =>
  linesOfRecords(reply, "playlist").map((lines) => {
    const { playlist, title, comment = "" } = fields(lines);
    return { name: playlist, title, comment, albumIDs: lines.filter(([key]) => key === "albumid").map(([, id]) => id) };
  });

/** @param {Album} album */
export const songsOfAlbum = ({ id, title }) => ({ ...songsMatching(title, `(albumid "${id}")`), isAlbum: true });

/** @param {ArtistName} artist */
export const songsOfArtist = ({ id, name }) => songsMatching(name, `(artistid "${id}")`);

/**
 * @param {"album" | "artist"} kind
 * @param {string} id
 * @param {128 | 400 | 900} edge
 */
export const pictureAddress = (kind, id, edge) => address("cover", { [kind]: id, edge: String(edge) });
