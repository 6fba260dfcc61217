// Lays out the page, and shows the screen that its address names.

import { fill, h, successiveSignals } from "./core/dom.js";
import { connect, isOffline, onChange } from "./core/events.js";
import { followAddress, replace, rewrite } from "./core/history.js";
import { loadAll, loadFullPlayer, loadScreen } from "./core/later.js";
import { ask, askForPasswordsWith, fields, hasDownloads, logIn } from "./core/mpd.js";
import { songCount } from "./core/music.js";
import { HOME } from "./core/routes.js";
import { attempt, button, notice, panel, spinner, toasts } from "./parts/controls.js";
import { askToLogIn } from "./parts/login.js";
import { navigation } from "./parts/navigation.js";
import { homeScreen } from "./screens/home.js";

const PLAYER_LINKS = ["#/player", "#/queue", "#/lyrics", "#/chapters"];
/** The old screen stays for so long, since most loads are over before a spinner could be seen. */
const SPINNER_DELAY = 200;
/** The first screen's covers get the link to themselves for so long. */
const PRELOAD_DELAY = 1500;

const main = h("main", { class: "scroller", tabindex: -1 }, spinner());
const nav = navigation(main);
const lock = h("main", { class: "lock", hidden: true });
const miniPlayer = h("section", { class: "mini-player", "aria-label": "Mini-player" });
const banner = h("p", { class: "banner", role: "status" });
const shell = h("div", { class: "shell" }, nav.element, main, lock, banner, miniPlayer);
const overlay = h("div", { class: "overlay" });

const { signal: pageLife } = new AbortController();
const nextScreenSignal = successiveSignals(pageLife);
const nextPlayerSignal = successiveSignals(pageLife);
/** @type {Map<number, number>} By the depth in the history. */
const scrollPositions = new Map();
/** The depth of the screen in `main`, over which the player may lie. Null before the first. */
let screenDepth = /** @type {number | null} */ (null);
/** @type {ReturnType<typeof import("./screens/player.js").playerScreen> | null} */
let fullPlayer = null;

/**
 * @param {string} link
 * @param {number} top How far it is scrolled.
 */
async function showScreen(link, top) {
  const [route, search = ""] = link.slice(2).split("?");
  const path = route.split("/");
  const query = new URLSearchParams(search);
  const visit = nextScreenSignal();
  nav.mark(path);
  const content = panel(async (signal) => {
    const screen = route === "home" ? homeScreen : await loadScreen(route);
    return screen({ path, query, signal });
  }, visit);
  const slow = setTimeout(() => visit.aborted || fill(main, content.element), SPINNER_DELAY);
  await content.reload();
  clearTimeout(slow);
  if (visit.aborted) return;
  if (!content.element.isConnected) fill(main, content.element);
  main.scrollTop = top;
  const field = main.querySelector("[data-takes-focus]");
  if (!shell.inert) (field instanceof HTMLElement ? field : main).focus({ preventScroll: true });
}

async function showPlayer() {
  const { playerScreen } = await loadFullPlayer();
  if (!PLAYER_LINKS.includes(location.hash)) return;
  if (!fullPlayer) {
    fullPlayer = playerScreen(nextPlayerSignal());
    shell.inert = true;
    fill(overlay, fullPlayer.element);
    overlay.classList.add("open");
    fullPlayer.element.focus();
  }
  fullPlayer.show(location.hash.slice(2));
}

function closePlayer() {
  nextPlayerSignal();
  fullPlayer = null;
  shell.inert = false;
  overlay.classList.remove("open");
  fill(overlay);
}

/**
 * @param {number} depth
 * @param {boolean} isNew
 */
async function route(depth, isNew) {
  if (!location.hash.startsWith("#/")) return enter(depth);
  if (PLAYER_LINKS.includes(location.hash)) {
    const beneath = screenDepth === null && showScreen(HOME, 0);
    if (beneath) screenDepth = -1;
    return Promise.all([beneath, showPlayer()]);
  }
  closePlayer();
  if (!isNew && depth === screenDepth) return main.focus({ preventScroll: true });
  if (screenDepth !== null) scrollPositions.set(screenDepth, main.scrollTop);
  screenDepth = depth;
  return showScreen(location.hash, (!isNew && scrollPositions.get(depth)) || 0);
}

/**
 * For an address that names no screen. The one that the server shows at its start holds the owner's password.
 * @param {number} depth
 * @returns {Promise<void>}
 */
async function enter(depth) {
  const password = new URLSearchParams(location.hash.slice(1)).get("owner");
  rewrite(HOME);
  if (password) await attempt(() => logIn(password))();
  await route(depth, true);
  if (main.querySelector(".home.empty") && (await needsMusic()) && location.hash === HOME) replace("#/sync");
}

const needsMusic = async () => !isOffline() && !("updating_db" in fields(await ask("status"))) && !(await songCount());

/** Covers the screen until the user wants another try at logging in. */
async function showLock() {
  main.hidden = true;
  lock.hidden = false;
  await new Promise((unlock) =>
    fill(lock, notice("lock", "Locked", "This server asks for a password.", button(null, "Unlock", unlock, "primary"))),
  );
  lock.hidden = true;
  main.hidden = false;
}

function showBanner() {
  const consequence = hasDownloads() ? "Your downloads are shown." : "Reconnecting…";
  fill(banner, isOffline() && `The server is away. ${consequence}`);
}

async function startPlayers() {
  const [{ fillMiniPlayer }, { showSongBeyondPage }, { listenToKeys }] = await Promise.all([
    import("./parts/mini-player.js"),
    import("./players/lock-screen.js"),
    import("./parts/keys.js"),
  ]);
  fillMiniPlayer(miniPlayer, pageLife);
  showSongBeyondPage();
  listenToKeys();
}

async function start() {
  document.body.append(shell, overlay, toasts);
  onChange(["connection"], showBanner);
  askForPasswordsWith(askToLogIn);
  const isOwnerLink = location.hash.startsWith("#owner=");
  const firstScreen = new Promise((onShown) =>
    followAddress((depth, isNew) => attempt(() => route(depth, isNew))().then(onShown)),
  );
  // Any other request would ask for the password that the link is just giving.
  if (isOwnerLink) await firstScreen;
  connect(showLock);
  await Promise.all([firstScreen, startPlayers()]);
  await import("./offline/start.js");
  setTimeout(() => loadAll().catch((error) => console.info("Not preloaded", error)), PRELOAD_DELAY);
}

attempt(start)();
