import * as catalog from "../core/catalog.js";
import { fill, h } from "../core/dom.js";
import { keepFresh } from "../core/events.js";
import { counted, dotted } from "../core/format.js";
import { unlessMissing } from "../core/mpd.js";
import { songList } from "../core/music.js";
import { artistLink, artistSongsLink } from "../core/routes.js";
import { albumCard, sectionTitle } from "../parts/cards.js";
import { portrait } from "../parts/covers.js";
import { downloadButton } from "../parts/download.js";
import { hero, notInLibrary, titleBar } from "../parts/hero.js";
import { heartButton } from "../parts/opinion-controls.js";
import { playButtons } from "../parts/playing.js";
import { artistMenuButton } from "../parts/rows.js";
import { listedSongRow, rowsOf } from "../parts/song-row.js";
import { windowedList } from "../parts/windowed-list.js";

const TOP_SONGS = 6;

/**
 * A grid of albums, which shows only while there are any.
 * @param {string} label
 * @param {string} artistID
 * @param {catalog.AlbumList} list
 * @param {AbortSignal} signal
 */
async function albumSection(label, artistID, list, signal) {
  const section = h("section", {}, sectionTitle(label));
  const grid = await windowedList({
    label,
    layout: "cards",
    render: (/** @type {catalog.Album} */ album) => albumCard(album, { showsYear: list === "albums" }),
    changes: ["database"],
    signal,
    async load(start, end) {
      const page = await catalog.albumsOfArtist(artistID, list, start, end);
      section.hidden = page.total === 0;
      return page;
    },
  });
  section.append(grid);
  return section;
}

/**
 * They keep their order while the screen is open, though each play changes the ranking.
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function topSongSection(id, signal) {
  const rows = h("div", { class: "top-songs" });
  let shown = "";
  async function load() {
    const songs = await catalog.topSongs(id, TOP_SONGS);
    if (JSON.stringify(songs) === shown) return;
    shown = JSON.stringify(songs);
    const list = songList("Top songs", songs);
    /** @param {import("../core/music.js").Song} song */
    const look = (song) => ({ detail: song.album, showsAlbum: false });
    fill(rows, ...songs.map((song, index) => listedSongRow(list, song, index, look(song))));
  }
  await load();
  keepFresh(["database"], load, signal);
  return h("section", {}, sectionTitle("Top songs", artistSongsLink({ id })), rows);
}

/** @type {import("../core/routes.js").Screen} */
export async function artistScreen({ query, signal }) {
  const id = query.get("id") || "0";
  const found = await unlessMissing(
    Promise.all([
      catalog.artist(id),
      topSongSection(id, signal),
      albumSection("Albums", id, "albums", signal),
      albumSection("Appears on", id, "appearances", signal),
      albumSection("As composer", id, "compositions", signal),
    ]),
  );
  if (!found) return notInLibrary("artist", "artist");
  const [artist, ...sections] = found;
  const counts = dotted(artist.albums > 0 && counted(artist.albums, "album"), counted(artist.songs, "song"));
  const tools = [
    heartButton({ kind: "artist", key: id }, "Favourite artist"),
    downloadButton({ kind: "artist", key: id, title: artist.name }, signal),
    artistMenuButton(artist),
  ];
  const lines = [h("p", { class: "detail" }, counts)];
  const top = hero(catalog.songsOfArtist(artist), { picture: portrait(artist, 400), lines, tools, signal });
  return h("div", { class: "screen" }, ...top, ...sections);
}

/** @type {import("../core/routes.js").Screen} */
export async function artistSongsScreen({ query, signal }) {
  const artist = await unlessMissing(catalog.artist(query.get("id") || "0"));
  if (!artist) return notInLibrary("artist", "artist");
  const songs = catalog.songsOfArtist(artist);
  const options = { label: "Songs", load: songs.load, render: rowsOf(songs), changes: ["database"], signal };
  const bar = titleBar(artist.name, [artistMenuButton(artist)], artistLink(artist));
  return h("div", { class: "screen" }, bar, playButtons(songs), await windowedList(options));
}
