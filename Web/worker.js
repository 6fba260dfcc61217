// The service worker. It keeps the page's files, so that the page opens at once and without the server, and it finds
// the covers of downloads. Sound and commands pass it by.

/* eslint-env serviceworker */

/**
 * The parts of a worker's scope that are used here, since the type checker has those of a window.
 * @typedef {object} Scope
 * @property {{ scope: string }} registration
 * @property {{ claim: () => Promise<void> }} clients
 * @property {() => void} skipWaiting
 * @property {(name: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 */
/**
 * @typedef {object} WorkerEvent
 * @property {Request} request
 * @property {(work: Promise<unknown>) => void} waitUntil
 * @property {(response: Promise<Response>) => void} respondWith
 */

const worker = /** @type {Scope} */ (/** @type {unknown} */ (self));
// The server fills these in.
const VERSION = "{{version}}";
const FILES = "{{files}}".split(" ");

const CACHE = `page ${VERSION}`;
const FOLDER = `v/${VERSION}/`;
/** In milliseconds: how long a cover is awaited from the server when the device has one too. */
const PATIENCE = 1000;

/** @param {string} path */
async function fileOfPage(path) {
  const name = path.startsWith(FOLDER) ? path : FOLDER + (path || "index.html");
  return (await (await caches.open(CACHE)).match(name, { ignoreVary: true })) || fetch(path || ".");
}

/** @param {URLSearchParams} query */
async function keptCover(query) {
  const cache = await caches.open("covers");
  const uri = query.get("uri");
  const pointer = uri !== null && (await cache.match(`cover?${new URLSearchParams({ uri })}`));
  const album = pointer ? await pointer.text() : query.get("album");
  return album ? cache.match(`cover?album=${album}&edge=${query.get("edge") === "900" ? 900 : 400}`) : undefined;
}

/** @param {Request} request */
async function cover(request) {
  const fetching = fetch(request);
  const fresh = fetching.then(
    (response) => response.ok && response,
    () => null,
  );
  const soon = await Promise.race([fresh, new Promise((giveUp) => setTimeout(giveUp, PATIENCE))]);
  return soon || (await keptCover(new URL(request.url).searchParams)) || fetching;
}

worker.addEventListener("install", (event) =>
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES.map((file) => FOLDER + file)))),
);

// The page chooses the moment, since it must load anew then.
worker.addEventListener("message", () => worker.skipWaiting());

worker.addEventListener("activate", (event) =>
  event.waitUntil(
    caches.keys().then(async (names) => {
      for (const name of names) if (name.startsWith("page ") && name !== CACHE) await caches.delete(name);
      await worker.clients.claim();
    }),
  ),
);

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(worker.registration.scope)) return;
  const [path] = request.url.slice(worker.registration.scope.length).split(/[?#]/);
  if (path === "cover") event.respondWith(cover(request));
  else if (path === "" || path.startsWith(FOLDER) || FILES.includes(path)) event.respondWith(fileOfPage(path));
});
