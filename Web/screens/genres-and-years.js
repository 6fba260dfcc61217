// The library by genre and by year.

import { genres, years } from "../core/browsing.js";
import { fill, h } from "../core/dom.js";
import { keepFresh } from "../core/events.js";
import { counted } from "../core/format.js";
import { genreLink, yearsLink } from "../core/routes.js";
import { sectionTitle } from "../parts/cards.js";
import { nothingYet } from "../parts/controls.js";
import { caption, tinted } from "../parts/covers.js";
import { allAtOnce } from "../parts/paged-items.js";
import { windowedList } from "../parts/windowed-list.js";

/** @typedef {import("../core/browsing.js").Year} Year */

/** @param {import("../core/browsing.js").Genre} genre */
function genreTile({ name, albums }) {
  const link = h("a", { class: "genre", href: genreLink(name) }, caption(name, counted(albums, "album")));
  return h("div", { class: "card" }, tinted(link, name));
}

/** @param {AbortSignal} signal */
export const genreTiles = (signal) =>
  windowedList({
    label: "Genres",
    layout: "tiles",
    render: genreTile,
    changes: ["database"],
    signal,
    load: allAtOnce(genres),
    empty: nothingYet("genre", "No genres yet", "Songs that name their genre show here."),
  });

/** @param {Year} year */
const decadeOf = ({ year }) => year - (year % 10);

/**
 * @param {number} decade
 * @param {Year[]} ownYears
 */
function decadeSection(decade, ownYears) {
  const links = ownYears.map(({ year, albums }) =>
    h("a", { href: yearsLink(year, year) }, caption(String(year), counted(albums, "album"))),
  );
  const title = sectionTitle(`${decade}s`, yearsLink(decade, decade + 9));
  return h("section", {}, title, h("div", { class: "years" }, ...links));
}

/** @param {AbortSignal} signal */
export async function decades(signal) {
  const element = h("div");
  async function load() {
    const all = await years();
    const sections = [...new Set(all.map(decadeOf))].map((decade) =>
      decadeSection(
        decade,
        all.filter((year) => decadeOf(year) === decade),
      ),
    );
    const latest = h("div", {}, ...sections);
    if (all.length === 0) latest.append(nothingYet("calendar", "No years yet", "Albums that have a date show here."));
    if (!latest.isEqualNode(element.firstChild)) fill(element, latest);
  }
  await load();
  keepFresh(["database"], load, signal);
  return element;
}
