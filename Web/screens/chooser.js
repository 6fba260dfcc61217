// The choice of where the music plays: on this device or in one of the server's rooms, and through which outputs.

import { fill, h } from "../core/dom.js";
import { isOffline, keepFresh } from "../core/events.js";
import { dotted } from "../core/format.js";
import { records } from "../core/mpd.js";
import { toast } from "../parts/controls.js";
import { caption } from "../parts/covers.js";
import { confirmLoss, showDialog } from "../parts/dialogs.js";
import { switchRow } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { control, currentRoom, player, roomTitle } from "../players/active.js";
import { device } from "../players/device.js";
import { makeRoom, roomNames } from "../players/room.js";

/** @typedef {import("../players/types.js").Player} Player */
/** @typedef {import("../players/room.js").Room} Room */
/** @typedef {{ target: Player, title: string, picture: import("../parts/icons.js").IconName }} Place */

/** @returns {Promise<Place[]>} */
async function places() {
  const names = isOffline() ? [] : await roomNames();
  const rooms = names.map((name) => (name === currentRoom().name ? currentRoom() : makeRoom(name)));
  await Promise.all(rooms.map((room) => room.refresh()));
  /** @type {Place[]} */
  const others = rooms.map((room) => ({ target: room, title: roomTitle(room.name), picture: "speaker" }));
  return [{ target: device, title: "This device", picture: "phone" }, ...others];
}

/** @param {Place} place */
async function moveMusicTo({ target, title }) {
  const source = player();
  const { isPlaying, length } = target.state();
  const detail = "Something else is playing there. Its queue can be brought back.";
  if (isPlaying && !(await confirmLoss(`Take over “${title}”?`, detail, "Take over"))) return;
  await target.takeOver(source);
  if (source.state().isPlaying) await source.toggle();
  control(target);
  if (length > 0) toast("Queue replaced", () => target.undo());
}

/**
 * @param {Place} place
 * @param {(place: Place) => void} onChosen
 */
function placeButton(place, onChosen) {
  const { song, isPlaying } = place.target.state();
  const isCurrent = place.target === player();
  const detail = song ? dotted(isPlaying ? "Playing" : "Paused", song.title) : "Not playing";
  return h(
    "button",
    { type: "button", class: "place", "aria-current": isCurrent && "true", onclick: () => onChosen(place) },
    icon(place.picture),
    caption(place.title, detail),
    isCurrent && icon("check"),
  );
}

/**
 * @param {Room} room
 * @param {import("../core/mpd.js").Reply} reply To `outputs`.
 */
function outputSwitches(room, reply) {
  // `records` keeps only a key's first value, and an output may have several attributes.
  const lines = reply.filter(([key, value]) => key !== "attribute" || value.startsWith("equalizer="));
  // A room lists the outputs of the others as dummies.
  const outputs = records(lines, "outputid").filter(({ plugin }) => plugin !== "dummy");
  return outputs.flatMap(({ outputid, outputname, outputenabled, attribute }) => {
    /** @param {boolean} isOn */
    const enable = (isOn) => room.run([[isOn ? "enableoutput" : "disableoutput", outputid]]);
    /** @param {boolean} isOn */
    const equalize = (isOn) => room.run([["outputset", outputid, "equalizer", isOn ? "on" : "off"]]);
    const equalizerLabel = [icon("sliders"), caption(`Equaliser of ${outputname}`, "")];
    return [
      switchRow([icon("loud"), caption(outputname, "")], outputenabled === "1", enable),
      attribute && switchRow(equalizerLabel, attribute === "equalizer=on", equalize),
    ];
  });
}

/**
 * @param {Room} room
 * @param {AbortSignal} signal
 */
async function outputSection(room, signal) {
  const section = h("section", { class: "outputs" });
  async function load() {
    const switches = outputSwitches(room, (await room.run([["outputs"]]))[0]);
    const focused = [...section.querySelectorAll("input")].findIndex((input) => input === document.activeElement);
    fill(section, switches.length > 0 && h("h3", {}, "Outputs"), ...switches);
    const successor = section.querySelectorAll("input")[focused];
    if (successor) successor.focus();
  }
  await load();
  keepFresh(["output"], load, signal);
  return section;
}

/** @param {EventTarget | null} anchor */
export async function showChooser(anchor) {
  const showing = new AbortController();
  const source = player();
  try {
    const [all, outputs] = await Promise.all([
      places(),
      source !== device && outputSection(currentRoom(), showing.signal),
    ]);
    const { length, isPlaying } = source.state();
    const canMove = length > 0 && all.length > 1;
    const areOthersEmpty = all.every(({ target }) => target === source || target.state().length === 0);
    let movesMusic = canMove && (isPlaying || areOthersEmpty);
    const label = caption("Bring the music along", "With its queue and position");
    const moveSwitch = canMove && switchRow([icon("queue"), label], movesMusic, (isOn) => (movesMusic = isOn));
    /** @param {(place: Place) => void} answer */
    const content = (answer) => [...all.map((place) => placeButton(place, answer)), moveSwitch, outputs];
    /** @type {Place | null} */
    const chosen = await showDialog("Play on", "menu places", content, anchor);
    if (!chosen || chosen.target === player()) return;
    if (movesMusic) await moveMusicTo(chosen);
    else control(chosen.target);
  } finally {
    showing.abort();
  }
}
