// The downloaded songs as a library, with their albums, artists and playlists.

import { onChange } from "../core/events.js";
import { compare } from "../core/format.js";
import { fields } from "../core/mpd.js";
import { readAll } from "./database.js";
import { splitAt } from "./describe.js";
import { isWhole } from "./sounds.js";
import { wishID, wishes } from "./wishes.js";

/** @typedef {import("../core/mpd.js").Reply} Reply */
/** @typedef {import("../core/mpd.js").Fields} Fields */
/** @typedef {{ id: string, name: string }} Name */
/** @typedef {import("./database.js").StoredSong & { tags: Fields, artists: Name[], words: string }} Song */
/** @typedef {{ id: string, lines: Reply, tags: Fields, artists: Name[], songs: Song[] }} Album */
/** @typedef {Name & { sortName: string, albums: Album[], appearances: Album[], songs: Song[] }} Artist */
/** @typedef {{ name: string, title: string, songs: Song[] }} Playlist */
/**
 * @typedef {object} Library
 * @property {Song[]} songs Album by album.
 * @property {Map<string, Song>} songsByName By address, and as `song://ID`.
 * @property {Map<string, Album>} albums
 * @property {Map<string, Artist>} artists
 * @property {Map<string, Playlist>} playlists
 * @property {Map<string, Reply>} opinions
 */

const SEARCHED = ["Title", "Artist", "AlbumArtist", "Album", "Composer", "Performer", "Work", "Genre", "Date"];

/** @type {Promise<Library> | null} */
let loading = null;
onChange(["downloads", "connection"], () => (loading = null));

export const library = () => (loading = loading || load());

/**
 * Without letter case, accents and punctuation.
 * @param {string} text
 */
export const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s]/gu, "");

/**
 * @param {Reply} lines
 * @returns {Name[]}
 */
const artistsIn = (lines) =>
  splitAt(lines, "artistid")
    .map(fields)
    .map(({ artistid, artistname }) => ({ id: artistid, name: artistname }));

/** @param {import("./database.js").StoredSong} stored */
function songOf(stored) {
  const tags = fields([...stored.details, ...stored.credits].reverse());
  const names = stored.details.filter(([key]) => SEARCHED.includes(key)).map(([, value]) => value);
  const words = folded([...names, tags.Title ? "" : stored.uri].join(" "));
  return { ...stored, tags, artists: artistsIn(stored.credits), words };
}

/**
 * Its totals are those of the songs that are here.
 * @param {import("./database.js").StoredAlbum} stored
 * @param {Song[]} songs
 * @returns {Album}
 */
function albumOf({ id, lines: all }, songs) {
  /** @type {Fields} */
  const totals = { songs: String(songs.length), playtime: String(Math.round(playTime(songs))) };
  const lines = /** @type {Reply} */ (all.map(([key, value]) => [key, totals[key] || value]));
  /** @param {Song} song */
  const place = ({ tags }) => (Number(tags.albumdisc) || 1) * 1e6 + (Number(tags.albumtrack) || 0);
  songs.sort((a, b) => place(a) - place(b) || compare(a.uri, b.uri));
  return { id, lines, tags: fields(lines), artists: artistsIn(lines), songs };
}

/** @param {Song[]} songs */
export const playTime = (songs) => songs.reduce((sum, { tags }) => sum + (Number(tags.duration) || 0), 0);

/** @param {Album[]} albums */
function artistsOf(albums) {
  /** @type {Map<string, Artist>} */
  const artists = new Map();
  for (const album of albums) {
    for (const song of album.songs) {
      for (const [id, name] of new Map([...song.artists, ...album.artists].map(({ id, name }) => [id, name]))) {
        const artist = artists.get(id) || {
          id,
          name,
          sortName: name.replace(/^the /i, ""),
          albums: [],
          appearances: [],
          songs: [],
        };
        artists.set(id, artist);
        artist.songs.push(song);
        const list = album.artists.some((own) => own.id === id) ? artist.albums : artist.appearances;
        if (!list.includes(album)) list.push(album);
      }
    }
  }
  return artists;
}

/** @returns {Promise<Library>} */
async function load() {
  const [stored, storedAlbums, lists, opinions] = await Promise.all([
    readAll("songs"),
    readAll("albums"),
    readAll("lists"),
    readAll("opinions"),
  ]);
  const byID = new Map(stored.filter(isWhole).map((song) => [song.id, songOf(song)]));
  const byAlbum = new Map(storedAlbums.map(({ id }) => [id, /** @type {Song[]} */ ([])]));
  for (const song of byID.values()) (byAlbum.get(song.albumID) || []).push(song);
  const albums = storedAlbums
    .map((album) => albumOf(album, byAlbum.get(album.id) || []))
    .filter(({ songs }) => songs.length > 0)
    .sort((a, b) => compare(a.tags.file, b.tags.file));
  const songs = albums.flatMap((album) => album.songs);
  const playlists = wishes()
    .filter(({ kind }) => kind === "playlist")
    .map((wish) => {
      const ids = lists.filter(({ id }) => id === wishID(wish)).flatMap((list) => list.songs);
      return { name: wish.key, title: wish.title, songs: ids.flatMap((id) => byID.get(id) || []) };
    });
  return {
    songs,
    songsByName: new Map(
      songs.flatMap((song) => [
        [song.uri, song],
        [`song://${song.id}`, song],
      ]),
    ),
    albums: new Map(albums.map((album) => [album.id, album])),
    artists: artistsOf(albums),
    playlists: new Map(playlists.map((playlist) => [playlist.name, playlist])),
    opinions: new Map(opinions.map(({ id, lines }) => [id, lines])),
  };
}
