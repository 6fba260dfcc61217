import * as catalog from "../core/catalog.js";
import { fill, h, successiveSignals } from "../core/dom.js";
import { keepFresh } from "../core/events.js";
import { counted, dotted, legible, playTime } from "../core/format.js";
import { rewrite } from "../core/history.js";
import { unlessMissing } from "../core/mpd.js";
import { albumLink, artistLink, genreLink } from "../core/routes.js";
import { albumCard, albumMenuButton, shelf } from "../parts/cards.js";
import { albumCover } from "../parts/covers.js";
import { downloadButton } from "../parts/download.js";
import { hero, notInLibrary } from "../parts/hero.js";
import { heartButton } from "../parts/opinion-controls.js";
import { listedSongRow, rowsOf } from "../parts/song-row.js";
import { windowedList } from "../parts/windowed-list.js";

/** Beyond this it is more a folder than an album, and gets a plain windowed list. */
const MOST_TRACKS = 300;
const MOST_OTHER_ALBUMS = 12;

/** @param {catalog.ArtistName[]} artists */
const idsOf = (artists) => artists.map((artist) => artist.id).join();

/**
 * The tracks under the headings of their discs and works.
 * @param {catalog.Album} album
 * @param {catalog.Track[]} tracks
 */
function trackList(album, tracks) {
  const songs = catalog.songsOfAlbum(album);
  const hasDiscs = tracks.some((track) => track.disc !== tracks[0].disc);
  const rows = tracks.flatMap(({ song, disc, number, work, movement, composer, artists }, index) => {
    const beginsDisc = index === 0 || tracks[index - 1].disc !== disc;
    const beginsWork = work !== "" && (beginsDisc || tracks[index - 1].work !== work);
    const row = listedSongRow(songs, song, index, {
      lead: h("span", { class: "number" }, number ? String(number) : "–"),
      title: movement || song.title,
      detail: idsOf(artists) === idsOf(album.artists) ? "" : song.artist,
      showsAlbum: false,
    });
    row.classList.toggle("movement", work !== "");
    return [
      hasDiscs && beginsDisc && h("h2", {}, `Disc ${disc}`),
      beginsWork && h(hasDiscs ? "h3" : "h2", { class: "work" }, work, composer && h("small", {}, composer)),
      row,
    ];
  });
  return h("div", { class: "tracks" }, ...rows);
}

/**
 * @param {catalog.Album} album
 * @param {string} genre
 */
function description({ artists, year, format, edition, songs, seconds }, genre) {
  const links = artists.flatMap((artist, index) => [
    index > 0 && ", ",
    h("a", { href: artistLink(artist) }, legible(artist.name)),
  ]);
  // A tag such as "Rock; Pop" is several genres.
  const [firstGenre] = genre.split(";");
  const facts = dotted(...new Set([year, format, ...edition.split(", ")]), counted(songs, "song"), playTime(seconds));
  const genreParts = firstGenre ? [h("a", { href: genreLink(firstGenre.trim()) }, legible(firstGenre)), " · "] : [];
  return [h("p", { class: "byline" }, ...links), h("p", { class: "detail" }, ...genreParts, facts)];
}

/**
 * Fills by itself, so that the album need not wait for it.
 * @param {catalog.Album} album
 */
function otherAlbums({ id, artists: [artist] }) {
  const element = h("div");
  /** @param {catalog.Album[]} albums */
  function show(albums) {
    const cards = albums.filter((other) => other.id !== id).map((other) => albumCard(other, { showsYear: true }));
    fill(element, shelf(`More by ${legible(artist.name)}`, cards, { link: artistLink(artist) }));
  }
  catalog.albumsOfArtist(artist.id, "albums", 0, MOST_OTHER_ALBUMS).then(
    ({ items }) => show(items),
    (error) => console.info("No other albums", error),
  );
  return element;
}

/**
 * @param {{ album: catalog.Album, tracks: catalog.Track[] }} found
 * @param {AbortSignal} signal
 */
async function albumView({ album, tracks }, signal) {
  const songs = catalog.songsOfAlbum(album);
  const tools = [
    heartButton({ kind: "album", key: album.id }, "Favourite album"),
    downloadButton({ kind: "album", key: album.id, title: album.title }, signal),
    albumMenuButton(album),
  ];
  const lines = description(album, tracks.length > 0 ? tracks[0].genre : "");
  const list =
    album.songs <= MOST_TRACKS
      ? trackList(album, tracks)
      : await windowedList({ label: "Songs", load: songs.load, render: rowsOf(songs), changes: ["database"], signal });
  const top = hero(songs, { picture: albumCover(album, 900), lines, tools, signal });
  return h("div", { class: "screen" }, ...top, list, otherAlbums(album));
}

/** @type {import("../core/routes.js").Screen} */
export async function albumScreen({ query, signal }) {
  const element = h("div");
  const nextSignal = successiveSignals(signal);
  let id = query.get("id") || "0";
  /** @type {catalog.Track[]} */
  let lastTracks = [];
  let shown = "";

  /** New tags can merge an album into another. Its songs then tell where it went. */
  async function followSongs() {
    for (const { song } of [...lastTracks.slice(0, 1), ...lastTracks.slice(-1)]) {
      const moved = await unlessMissing(catalog.albumOf(song));
      if (!moved) continue;
      const isInAddress = location.hash === albumLink({ id });
      id = moved.album.id;
      if (isInAddress) rewrite(albumLink({ id }));
      return catalog.album(id, MOST_TRACKS);
    }
    return null;
  }

  async function load() {
    const found = (await unlessMissing(catalog.album(id, MOST_TRACKS))) || (await followSongs());
    if (JSON.stringify(found) === shown) return;
    if (found) lastTracks = found.tracks;
    fill(element, found ? await albumView(found, nextSignal()) : notInLibrary("album", "album"));
    shown = JSON.stringify(found);
  }
  await load();
  keepFresh(["database"], load, signal);
  return element;
}
