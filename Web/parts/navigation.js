// Tabs on a phone, and a sidebar on a desktop.

import { gliding, h } from "../core/dom.js";
import { HOME, LIBRARY } from "../core/routes.js";
import { icon } from "./icons.js";
import { accountButton } from "./login.js";

/** @typedef {import("./icons.js").IconName} IconName */

/** @type {{ name: string, label: string, icon: IconName }[]} The library's. Each name is the plural of its items'. */
export const SECTIONS = [
  { name: "playlists", label: "Playlists", icon: "playlist" },
  { name: "artists", label: "Artists", icon: "artist" },
  { name: "albums", label: "Albums", icon: "album" },
  { name: "songs", label: "Songs", icon: "song" },
  { name: "genres", label: "Genres", icon: "genre" },
  { name: "composers", label: "Composers", icon: "composer" },
  { name: "years", label: "Years", icon: "calendar" },
  { name: "folders", label: "Folders", icon: "folder" },
];

/**
 * @param {string} href
 * @param {IconName} name
 * @param {string} label
 */
const link = (href, name, label, style = "") => h("a", { href, class: style }, icon(name), label);

/**
 * A link to the screen that is open already goes to its top.
 * @param {MouseEvent} event
 * @param {HTMLElement} scroller
 */
function scrollUpIfCurrent(event, scroller) {
  const tab = event.target instanceof Element && event.target.closest("nav a");
  if (!tab || tab.getAttribute("href") !== location.hash || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  // A glide through a long list would load every page on its way.
  scroller.scrollTop = Math.min(scroller.scrollTop, innerHeight);
  scroller.scrollTo({ top: 0, behavior: gliding() });
}

/** @param {HTMLElement} scroller Where the screens show. */
export function navigation(scroller) {
  const logo = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]")).href;
  const library = link(LIBRARY, "library", "Library", "phone-only");
  const links = [
    link("#/search", "search", "Search", "desktop-only"),
    link(HOME, "home", "Home"),
    library,
    link("#/radio", "radio", "Radio"),
    h("p", { class: "group desktop-only" }, "Library"),
    ...SECTIONS.map((section) => link(`#/library/${section.name}`, section.icon, section.label, "desktop-only")),
    link("#/downloads", "download", "Downloads"),
    link("#/search", "search", "Search", "phone-only"),
    link("#/sync", "sync", "Sync", "desktop-only last"),
  ];
  const element = h(
    "nav",
    { class: "navigation", "aria-label": "Screens" },
    h("div", { class: "brand desktop-only" }, h("img", { src: logo, alt: "" }), h("b", {}, "rondo"), accountButton()),
    ...links,
  );
  addEventListener("click", (event) => scrollUpIfCurrent(event, scroller));

  /** @param {string[]} path */
  function mark([screen, section = ""]) {
    const own = [`#/${screen}`, `#/${screen}/${section}`, `#/${screen}/${section}s`];
    if (SECTIONS.some(({ name }) => name === section)) library.href = `#/library/${section}`;
    for (const item of element.querySelectorAll("a")) {
      const isCurrent =
        item === library ? ["library", "sync"].includes(screen) : own.includes(item.getAttribute("href") || "");
      item.setAttribute("aria-current", isCurrent ? "page" : "false");
    }
  }
  return { element, mark };
}
