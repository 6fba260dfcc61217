// Internet radio stations: playing, adding and changing them.

import { fill, h } from "../core/dom.js";
import { ask } from "../core/mpd.js";
import { isStream, oneSong } from "../core/music.js";
import { songOfStation, stations } from "../core/stations.js";
import { attempt, button, heading, iconButton, messageOf, moreButton, notice } from "../parts/controls.js";
import { caption, cover } from "../parts/covers.js";
import { confirmLoss, showDialog, showMenu } from "../parts/dialogs.js";
import { allAtOnce } from "../parts/paged-items.js";
import { play } from "../parts/playing.js";
import { windowedList } from "../parts/windowed-list.js";

/** @typedef {import("../core/stations.js").Station} Station */

/** @param {Station} [station] None for a new one. */
function editStation(station) {
  const plain = { required: true, autocomplete: "off" };
  const name = h("input", { ...plain, type: "text", value: station && station.name, autofocus: true });
  const address = h("input", { ...plain, type: "url", value: station && station.address, placeholder: "https://" });
  const problem = h("p", { class: "problem", role: "alert" });

  async function save() {
    const values = [name.value.trim(), address.value.trim()];
    if (!isStream(values[1])) throw new Error("The address must begin with http:// or https://.");
    await (station ? ask("stationedit", station.id, ...values) : ask("stationadd", ...values));
  }
  return showDialog(station ? "Edit station" : "Add station", "question", (answer) => {
    /** @param {Event} event */
    function submit(event) {
      event.preventDefault();
      save().then(answer, (error) => fill(problem, messageOf(error)));
    }
    const cancel = button(null, "Cancel", () => answer(null));
    return [
      h(
        "form",
        { onsubmit: submit },
        h("label", { class: "field" }, "Name", name),
        h("label", { class: "field" }, "Address of its stream", address),
        problem,
        h("footer", {}, cancel, h("button", { class: "button primary" }, "Save")),
      ),
    ];
  });
}

/** @param {Station} station */
async function removeStation({ id, name }) {
  if (await confirmLoss(`Remove “${name}”?`, "Its address is forgotten.", "Remove")) await ask("stationremove", id);
}

/** @param {Station} station */
function stationCard(station) {
  const { name, address } = station;
  const tuneIn = attempt(() => play(oneSong(songOfStation(station))));
  const host = address.replace(/^\w+:\/\/([^/@]*@)?|[/?#].*$/g, "");
  /** @type {import("../parts/dialogs.js").Choice[]} */
  const choices = [
    { icon: "edit", label: "Edit…", run: () => editStation(station) },
    { icon: "trash", label: "Remove…", isDangerous: true, run: () => removeStation(station) },
  ];
  return h(
    "div",
    { class: "card" },
    h("button", { type: "button", class: "main", onclick: tuneIn }, cover(address, name, 400), caption(name, host)),
    moreButton(name, (anchor) => showMenu(name, choices, anchor)),
  );
}

/** @type {import("../core/routes.js").Screen} */
export async function radioScreen({ signal }) {
  const add = () => editStation();
  const advice =
    "Add one by its name and the address of its stream. For a station made of your own music, choose " +
    "“Start radio” on any song.";
  const list = await windowedList({
    label: "Stations",
    layout: "cards",
    load: allAtOnce(stations),
    render: stationCard,
    changes: ["stored_playlist"],
    signal,
    empty: notice("radio", "No stations yet", advice, button("plus", "Add station", add, "primary")),
  });
  return h("div", { class: "screen" }, heading("Radio", iconButton("plus", "Add station", add, "soft")), list);
}
