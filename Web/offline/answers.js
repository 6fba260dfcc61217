// Answers the page's commands from the downloads, in the server's words, so that every screen works without it.

import { compare, parentOf } from "../core/format.js";
import { missing } from "../core/mpd.js";
import { folded, library, playTime } from "./library.js";
import { OPINION_COMMANDS, opinionOf } from "./opinions.js";
import { albumKey, matcher, songKey, songsMatching, sorted, valuesOf, withOptions, within } from "./queries.js";

/** @typedef {import("../core/mpd.js").Reply} Reply */
/** @typedef {import("./library.js").Library} Library */
/** @typedef {import("./library.js").Song} Song */
/** @typedef {import("./library.js").Album} Album */
/** @typedef {import("./library.js").Artist} Artist */
/** @typedef {(library: Library, ...words: string[]) => Reply | Promise<Reply>} Answer */

const MIX = "smart://mix/";

/**
 * @param {Record<string, string | number>} values
 * @returns {Reply}
 */
const lines = (values) => Object.entries(values).map(([key, value]) => [key, String(value)]);

/**
 * @template Value
 * @param {Map<string, Value>} map
 * @param {string} key
 */
function existing(map, key) {
  const value = map.get(key);
  if (value === undefined) throw missing("This is not downloaded.");
  return value;
}

/** @param {string} key */
const initial = (key) => (/^\p{Ll}/u.test(key) ? [...key][0].toUpperCase() : "#");
/** @param {Song[]} songs */
const songLines = (songs) => songs.flatMap(({ details }) => details);
/** @param {Song[]} songs */
const trackLines = (songs) => songs.flatMap(({ details, credits }) => [...details, ...credits]);
/** @param {Song[]} songs */
const totals = (songs) => lines({ songs: songs.length, playtime: Math.round(playTime(songs)) });

/** @param {Artist} artist */
const artistLines = ({ id, name, sortName, albums, appearances, songs }) => [
  ...lines({ artistid: id, artistname: name, sortname: sortName, letter: initial(folded(sortName)) }),
  ...lines({ ownalbums: albums.length, appearances: appearances.length, songs: songs.length }),
];

/**
 * @param {Album[]} albums
 * @param {{ sort: string, window: string }} options
 */
const albumPage = (albums, { sort, window }) => [
  ...lines({ albums: albums.length }),
  ...within(sorted(albums, sort, albumKey), window).flatMap((album) => album.lines),
];

/**
 * @param {Library} all
 * @param {Song[]} songs
 */
const albumsOf = (all, songs) =>
  [...new Set(songs.map(({ albumID }) => albumID))].map((id) => existing(all.albums, id));

/** @param {Library} all */
const albumArtists = (all) =>
  [...all.artists.values()].filter(({ albums }) => albums.length > 0).sort((a, b) => compare(a.sortName, b.sortName));

/**
 * @param {Library} all
 * @param {(name: string) => boolean} isWanted
 */
const playlistLines = (all, isWanted) =>
  [...all.playlists.values()]
    .filter(({ name }) => isWanted(name))
    .flatMap(({ name, title, songs }) => [
      ...lines({ playlist: name, title, "Last-Modified": new Date().toISOString() }),
      ...(name.startsWith(MIX)
        ? albumsOf(all, songs)
            .slice(0, 4)
            .flatMap(({ id }) => lines({ albumid: id }))
        : []),
      ...(name.startsWith("smart://") ? lines({ readymade: 1 }) : []),
    ]);

/**
 * @param {Library} all
 * @param {string[]} words
 */
function listedAlbums(all, [list, first, last]) {
  const albums = [...all.albums.values()];
  /** @param {Song} song */
  const lastPlayed = (song) => opinionOf(all, "song", song.id).lastplayed || "";
  if (list === "all") return albums;
  if (list === "genre")
    return albumsOf(
      all,
      all.songs.filter((song) => valuesOf(song, "Genre").some((genre) => folded(genre) === folded(first))),
    );
  if (list === "years")
    return albums.filter(({ tags }) => Number(tags.year) >= Number(first) && Number(tags.year) <= Number(last));
  if (list === "loved") return albums.filter(({ id }) => opinionOf(all, "album", id).loved === "1");
  return list === "played" ? albumsOf(all, sorted(all.songs.filter(lastPlayed), "-time", lastPlayed)) : [];
}

/**
 * The names in order, each with its songs.
 * @param {Song[]} songs
 * @param {(song: Song) => string[]} namesOf
 */
function grouped(songs, namesOf) {
  /** @type {Map<string, { name: string, songs: Song[] }>} */
  const groups = new Map();
  for (const song of songs) {
    for (const name of namesOf(song)) {
      const group = groups.get(folded(name) || name) || { name, songs: [] };
      groups.set(folded(name) || name, group);
      group.songs.push(song);
    }
  }
  return [...groups.values()].sort((a, b) => compare(a.name, b.name));
}

/** @type {Answer} */
function search(all, ...words) {
  const { rest, sort, window } = withOptions(words);
  return songLines(within(sorted(songsMatching(all, rest[0]), sort, songKey), window));
}

/** @type {Answer} */
function searchAll(all, ...words) {
  const { rest, window } = withOptions(words);
  const matches = matcher(rest[0]);
  /** @param {Album} album */
  const namesOf = ({ tags, artists }) => folded([tags.Album, ...artists.map(({ name }) => name)].join(" "));
  /** @type {[string, Reply[]][]} */
  const kinds = [
    ["artist", [...all.artists.values()].filter(({ name }) => matches(folded(name))).map(artistLines)],
    ["album", [...all.albums.values()].filter((album) => matches(namesOf(album))).map((album) => album.lines)],
    ["song", all.songs.filter((song) => matches(song.words)).map(({ details }) => details)],
    [
      "playlist",
      [...all.playlists.values()]
        .filter(({ title }) => matches(folded(title)))
        .map(({ name }) => playlistLines(all, (other) => other === name)),
    ],
  ];
  const top = kinds.find(([, hits]) => hits.length > 0);
  const hits = kinds.flatMap(([hit, found]) =>
    within(found, window).flatMap((record) => [...lines({ hit }), ...record]),
  );
  return top ? [...lines({ tophit: top[0] }), ...hits] : [];
}

/** @type {Answer} */
function letters(all, list, field) {
  /** @type {Record<string, () => string[]>} */
  const keysOf = {
    albums: () => [...all.albums.values()].map((album) => albumKey(album, field)),
    artists: () => albumArtists(all).map(({ sortName }) => folded(sortName)),
    composers: () => [],
    songs: () => all.songs.map((song) => songKey(song, field)),
  };
  const initials = keysOf[list]().sort(compare).map(initial);
  return [...new Set(initials)].flatMap((letter) => lines({ letter, position: initials.indexOf(letter) }));
}

/** @type {Answer} */
function listFolder(all, path = "") {
  const prefix = path && `${path}/`;
  const below = all.songs.filter(({ uri }) => uri.startsWith(prefix) && parentOf(uri) !== path);
  const folders = new Set(below.map(({ uri }) => prefix + uri.slice(prefix.length).split("/")[0]));
  const songs = all.songs.filter(({ uri }) => parentOf(uri) === path);
  return [...[...folders].sort(compare).flatMap((directory) => lines({ directory })), ...songLines(songs)];
}

/** @type {Record<string, Answer>} */
const ANSWERS = {
  ...OPINION_COMMANDS,
  search,
  find: search,
  searchall: searchAll,
  searchcount: (all, filter) => totals(songsMatching(all, filter)),
  stats: (all) => totals(all.songs),
  lsinfo: listFolder,
  letters,
  songdetails: (all, ...uris) => songLines(uris.flatMap((uri) => all.songsByName.get(uri) || [])),
  lyrics: (all, uri) => existing(all.songsByName, uri).lyrics || [],
  chapters: (all, uri) => existing(all.songsByName, uri).chapters || [],

  listalbums: (all, ...words) => albumPage(listedAlbums(all, withOptions(words).rest), withOptions(words)),
  searchalbums: (all, ...words) => albumPage(albumsOf(all, songsMatching(all, words[0])), withOptions(words)),
  albuminfo(all, id, ...words) {
    const album = existing(all.albums, id);
    return [...album.lines, ...trackLines(within(album.songs, withOptions(words).window))];
  },
  trackinfo(all, uri) {
    const song = existing(all.songsByName, uri);
    return [...existing(all.albums, song.albumID).lines, ...trackLines([song])];
  },
  genres: (all) =>
    grouped(all.songs, (song) => valuesOf(song, "Genre")).flatMap(({ name, songs }) =>
      lines({ genre: name, albums: albumsOf(all, songs).length, songs: songs.length }),
    ),
  years: (all) =>
    grouped(all.songs, ({ albumID }) => [existing(all.albums, albumID).tags.year].filter(Boolean)).flatMap(
      ({ name, songs }) => lines({ year: name, albums: albumsOf(all, songs).length }),
    ),

  listartists(all, ...words) {
    const { rest, sort, window } = withOptions(words);
    const artists = rest.length > 0 ? [] : albumArtists(all);
    if (sort === "Songs") artists.sort((a, b) => b.songs.length - a.songs.length);
    return [...lines({ artists: artists.length }), ...within(artists, window).flatMap(artistLines)];
  },
  artistinfo: (all, id) => artistLines(existing(all.artists, id)),
  artistalbums(all, id, list, ...words) {
    const { albums, appearances } = existing(all.artists, id);
    const listed = list === "albums" ? albums : list === "appearances" ? appearances : [];
    return albumPage(listed, { ...withOptions(words), sort: "-Date" });
  },
  topsongs(all, id, count = "10") {
    /** @param {Song} song */
    const plays = (song) => opinionOf(all, "song", song.id).plays || "0";
    return songLines(sorted(existing(all.artists, id).songs, "-plays", plays).slice(0, Number(count)));
  },

  listplaylists: (all) => playlistLines(all, (name) => !name.includes("/")),
  listplaylistfiles: (all) => playlistLines(all, (name) => name.includes("/") && !name.startsWith("smart://")),
  smartplaylists: (all) => playlistLines(all, (name) => name.startsWith("smart://") && !name.startsWith(MIX)),
  mixes: (all) => playlistLines(all, (name) => name.startsWith(MIX)),
  listplaylistinfo: (all, name, window) => songLines(within(existing(all.playlists, name).songs, window)),
  playlistlength: (all, name) => totals(existing(all.playlists, name).songs),
  // No playlist has this version, so an edit that is based on it is refused.
  playlistversion: () => lines({ version: 0 }),
  stations: () => [],
};

/** @param {import("../core/mpd.js").Command[]} commands */
export const canAnswer = (commands) => commands.every(([name]) => name in ANSWERS);

/** @param {import("../core/mpd.js").Command[]} commands */
export async function answer(commands) {
  const all = await library();
  const replies = [];
  for (const [name, ...words] of commands) replies.push(await ANSWERS[name](all, ...words.map(String)));
  return replies;
}
