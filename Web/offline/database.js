// What this device knows of its downloads, in IndexedDB. Their sound and covers are in the Cache API.

/** @typedef {import("../core/mpd.js").Reply} Reply */
/**
 * @typedef {object} StoredSound
 * @property {string} address From which it comes.
 * @property {string} tag The server's ETag, or empty if the download cannot go on where it broke off.
 * @property {string} type
 * @property {number} parts
 * @property {number} bytes
 * @property {boolean} isWhole
 */
/**
 * @typedef {object} StoredSong
 * @property {string} id The server's, which outlives a move.
 * @property {string} uri
 * @property {string} albumID
 * @property {Reply} details From `songdetails`.
 * @property {Reply} credits What `albuminfo` adds to a song: its place on the album, and its artists.
 * @property {Reply} [lyrics]
 * @property {Reply} [chapters]
 * @property {StoredSound} [sound]
 */
/** @typedef {{ id: string, lines: Reply }} StoredAlbum */
/**
 * The songs of something that is to be downloaded.
 * @typedef {object} StoredList
 * @property {string} id As `wishID` gives it.
 * @property {string[]} songs Their ids, in order.
 * @property {string} version Of the library, when the songs were described.
 * @property {string[]} uris As the server last listed them.
 * @property {number} [lost] So many of the songs are no longer in the server's library.
 * @property {boolean} [isGone] Whether the server no longer has it.
 */
/** @typedef {{ id: string, lines: Reply }} StoredOpinion Its id is such as "song 12", "album 34" or "place 12". */
/** @typedef {{ songs: StoredSong, albums: StoredAlbum, lists: StoredList, opinions: StoredOpinion }} Tables */

/** @type {Promise<IDBDatabase> | null} */
let opening = null;

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function open() {
  if (opening) return opening;
  const request = indexedDB.open("downloads", 1);
  request.onupgradeneeded = () => {
    for (const table of ["albums", "lists", "opinions"]) request.result.createObjectStore(table, { keyPath: "id" });
    request.result.createObjectStore("songs", { keyPath: "id" }).createIndex("uri", "uri");
  };
  opening = resultOf(request);
  // iOS closes it under a page that has been in the background.
  const reopen = () => (opening = null);
  opening.then((database) => database.addEventListener("close", reopen), reopen);
  return opening;
}

/** @param {keyof Tables} table */
const reading = async (table) => (await open()).transaction(table).objectStore(table);

/**
 * @template {keyof Tables} Table
 * @param {Table} table
 * @returns {Promise<Tables[Table][]>}
 */
export const readAll = async (table) => resultOf((await reading(table)).getAll());

/**
 * @param {string} uri
 * @returns {Promise<StoredSong[]>} Several while one has taken the name of another that has moved.
 */
export const songsAt = async (uri) => resultOf((await reading("songs")).index("uri").getAll(uri));

/**
 * Stores these records and deletes those with these ids, in one transaction.
 * @template {keyof Tables} Table
 * @param {Table} table
 * @param {Tables[Table][]} records
 * @param {string[]} unwanted
 */
export async function write(table, records, unwanted = []) {
  const transaction = (await open()).transaction(table, "readwrite");
  for (const id of unwanted) transaction.objectStore(table).delete(id);
  for (const record of records) transaction.objectStore(table).put(record);
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
