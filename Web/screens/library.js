// The frame of the library's sections: their tabs, their order, and the search over all of them.

import { fill, h } from "../core/dom.js";
import { recall, remember } from "../core/storage.js";
import { addMusicLink, heading, iconButton, panel } from "../parts/controls.js";
import { showMenu } from "../parts/dialogs.js";
import { scrollToContent, searchField } from "../parts/fields.js";
import { SECTIONS } from "../parts/navigation.js";
import { currentRoom, follow } from "../players/active.js";
import { CONTENTS } from "./library-sections.js";
import { searchResults } from "./search.js";

const DEFAULT_SECTION = SECTIONS[2];

/**
 * @param {string} current The name of a section.
 * @param {AbortSignal} signal
 */
function sectionTabs(current, signal) {
  const links = SECTIONS.map(({ name, label }) =>
    h("a", { href: `#/library/${name}`, "aria-current": name === current && "page" }, label),
  );
  const tabs = h("nav", { class: "tabs phone-only", "aria-label": "Library" }, ...links);
  const own = links[SECTIONS.findIndex(({ name }) => name === current)];
  // They can be measured only once they show.
  const observer = new ResizeObserver(() => {
    tabs.scrollLeft = own.offsetLeft - (tabs.clientWidth - own.offsetWidth) / 2;
  });
  observer.observe(tabs);
  signal.addEventListener("abort", () => observer.disconnect());
  return tabs;
}

/** @type {import("../core/routes.js").Screen} */
export async function libraryScreen(visit) {
  const { name, label } = SECTIONS.find((section) => section.name === visit.path[1]) || DEFAULT_SECTION;
  const { orders = {}, show } = CONTENTS[name];
  const orderLabels = Object.keys(orders);
  let order = recall(`order of ${name}`, "");
  if (!orderLabels.includes(order)) [order] = orderLabels;

  const content = panel((signal) => {
    const text = visit.query.get("q");
    fill(title.children[0], text ? "Search" : label);
    tabs.hidden = Boolean(text);
    sortButton.hidden = Boolean(text) || orderLabels.length === 0;
    return text ? searchResults(text, signal) : show(signal, orders[order]);
  }, visit.signal);
  const reload = () => content.reload().then(() => scrollToContent(element));

  /** @param {string} choice */
  function sortBy(choice) {
    order = choice;
    remember(`order of ${name}`, order);
    return reload();
  }
  const sortChoices = () =>
    orderLabels.map((choice) => ({ label: choice, isChosen: choice === order, run: () => sortBy(choice) }));
  /** @param {MouseEvent} event */
  const askForOrder = ({ currentTarget }) => showMenu("Sort by", sortChoices(), currentTarget);
  const sortButton = iconButton("sort", "Sort", askForOrder, "soft");

  const activity = h("span", { class: "activity", role: "status" });
  follow(visit.signal, () => fill(activity, currentRoom().isUpdating() && "Updating…"));
  const title = heading(label, activity, sortButton, addMusicLink());
  const tabs = sectionTabs(name, visit.signal);
  const top = h("div", { class: "top" }, title, searchField("Search your music", visit, reload), tabs);
  const element = h("div", { class: "screen" }, top, content.element);
  await content.reload();
  return element;
}
