// Which player the page controls: this device, or one of the server's rooms.

import { announce, followRoom, isOffline, keepFresh, onChange } from "../core/events.js";
import { unlessMissing } from "../core/mpd.js";
import { isStream } from "../core/music.js";
import { stations } from "../core/stations.js";
import { recall, remember } from "../core/storage.js";
import { device, setAside } from "./device.js";
import { DEFAULT_ROOM, makeRoom } from "./room.js";

/** @typedef {import("./types.js").Player} Player */
/** @typedef {import("./room.js").Room} Room */

/** A scan reports its songs only at its end, so the screens look for them this often meanwhile. */
const SCAN_REFRESH = 3000;

let prefersDevice = recall("playsHere", false);
/** While the device plays, this is the room that was controlled last. */
let room = makeRoom(recall("room", DEFAULT_ROOM));
let knowsStations = false;
let wasOffline = isOffline();

export const isOnDevice = () => prefersDevice || isOffline();
/** @returns {Player} */
export const player = () => (isOnDevice() ? device : room);
export const currentRoom = () => room;

/** @param {string} name */
export const roomTitle = (name) => (name === DEFAULT_ROOM ? "Speakers" : name);
export const playerTitle = () => (isOnDevice() ? "This device" : roomTitle(room.name));

/** @param {Room} newRoom */
function enter(newRoom) {
  room = newRoom;
  remember("room", room.name);
  followRoom(room.name);
}

/** @param {Player | Room} target */
export function control(target) {
  prefersDevice = !("name" in target);
  remember("playsHere", prefersDevice);
  if ("name" in target) {
    setAside();
    enter(target);
  }
  announce("playback", "queue", "room");
}

async function refreshRoom() {
  const isGone = (await unlessMissing(room.refresh())) === null;
  if (isGone && room.name !== DEFAULT_ROOM) {
    enter(makeRoom(DEFAULT_ROOM));
    announce("playback", "room");
    return;
  }
  // The room knows a station only by its address.
  const { song } = room.state();
  if (!song || !isStream(song.uri) || knowsStations) return;
  await stations();
  knowsStations = true;
  announce("queue", "room");
}

function followConnection() {
  if (wasOffline === isOffline()) return;
  wasOffline = isOffline();
  announce("playback", "queue");
}

/** Music that begins while the server is away must not lose its controls when that returns. */
function stayWithDevice() {
  if (isOffline() && !prefersDevice && device.state().isPlaying) control(device);
}

/**
 * Calls `show` now and after each change.
 * @param {AbortSignal} signal
 * @param {(state: import("./types.js").Playback) => unknown} show
 */
export function follow(signal, show) {
  show(player().state());
  onChange(["playback"], () => show(player().state()), signal);
}

keepFresh(["room", "partition", "player", "mixer", "options", "playlist", "update"], refreshRoom);
onChange(["playlist"], () => announce("queue"));
onChange(["stored_playlist"], () => (knowsStations = false));
onChange(["connection"], followConnection);
onChange(["playback"], stayWithDevice);
setInterval(() => room.isUpdating() && !isOffline() && !document.hidden && announce("database"), SCAN_REFRESH);
followRoom(room.name);
announce("room");
