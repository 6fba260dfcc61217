import { albumIn, artistIn, linesOfRecords } from "./catalog.js";
import { ask, fields } from "./mpd.js";
import { range, songsIn } from "./music.js";
import { plainPlaylist, recognized, smartPlaylists } from "./playlists.js";

/**
 * All that a text finds, each kind with its best first. `topHit` names a kind, and is empty if nothing was found.
 * @param {string} text
 * @param {number} most Of each kind.
 */
export async function search(text, most) {
  const reply = await ask("searchall", text, "window", range(0, most));
  const { searchedfor = "", tophit = "" } = fields(reply);
  const hits = linesOfRecords(reply, "hit");
  /** @param {string} kind */
  const ofKind = (kind) => hits.filter((lines) => lines[0][1] === kind);
  const smart = ofKind("playlist").length > 0 ? await smartPlaylists() : [];
  return {
    correction: searchedfor,
    topHit: tophit,
    artists: ofKind("artist").map(artistIn),
    albums: ofKind("album").map(albumIn),
    songs: songsIn(ofKind("song").flat()),
    playlists: ofKind("playlist")
      .map(fields)
      .map((list) => recognized(plainPlaylist(list.playlist, "playlistfile" in list, list["Last-Modified"]), smart)),
  };
}
