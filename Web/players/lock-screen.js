// Shows the song beyond the page: in the tab's title and, while the device plays it, on the lock screen.

import { onChange } from "../core/events.js";
import { dotted, legible } from "../core/format.js";
import { coverAddress, isStream } from "../core/music.js";
import { isOnDevice, player } from "./active.js";
import { device } from "./device.js";

const PLAIN_TITLE = document.title;

function showInTitle() {
  const { song } = player().state();
  const title = song ? legible(dotted(song.title, song.artist)) : PLAIN_TITLE;
  if (document.title !== title) document.title = title;
}

/** @param {import("./types.js").Song} song */
function metadataOf({ uri, title, artist, album }) {
  const artwork = isStream(uri) ? [] : [{ src: coverAddress(uri, 400), sizes: "400x400" }];
  return new MediaMetadata({ title, artist, album, artwork });
}

/** @param {MediaSession} session */
function serveLockScreen(session) {
  /** @type {import("./types.js").Song | null} */
  let shown = null;
  onChange(["playback"], () => {
    const { song: current, isPlaying, elapsed } = device.state();
    const song = isOnDevice() ? current : null;
    if (song !== shown) session.metadata = song && metadataOf(song);
    shown = song;
    if (!song) session.playbackState = "none";
    else session.playbackState = isPlaying ? "playing" : "paused";
    if (song) session.setPositionState({ duration: song.duration, position: Math.min(elapsed, song.duration) });
  });
  session.setActionHandler("play", () => isOnDevice() && !device.state().isPlaying && device.toggle());
  session.setActionHandler("pause", () => device.state().isPlaying && device.toggle());
  session.setActionHandler("nexttrack", () => device.next());
  session.setActionHandler("previoustrack", () => device.previous());
  session.setActionHandler("seekto", ({ seekTime }) => device.seek(seekTime || 0));
}

export function showSongBeyondPage() {
  showInTitle();
  onChange(["playback"], showInTitle);
  if ("mediaSession" in navigator) serveLockScreen(navigator.mediaSession);
}
