// The items of a long list, of which only the pages near those in view are loaded and kept.

const PAGE_SIZE = 100;
/** The next page is fetched when the view comes within so many items of it. */
const LOOKAHEAD = 40;
const PAGES_KEPT_AROUND = 3;
/** A fast scroll passes many pages, of which only the last are worth loading. */
const MOST_AT_ONCE = 2;

/**
 * @template Item
 * @typedef {(start: number, end: number) => Promise<import("../core/music.js").Page<Item>>} Load
 */

/**
 * A `load` for items that the server gives only all at once.
 * @template Item
 * @param {() => Promise<Item[]>} loadAll
 * @returns {Load<Item>}
 */
export function allAtOnce(loadAll) {
  /** @type {Promise<Item[]> | undefined} */
  let all;
  return async (start, end) => {
    // A list that loads again begins with its first page.
    if (!all || start === 0) all = loadAll();
    const items = await all;
    return { total: items.length, items: items.slice(start, end) };
  };
}

/**
 * @template Item
 * @param {Load<Item>} load
 * @param {() => void} onArrival Called when a page has come.
 */
export function pagedItems(load, onArrival) {
  /** @type {Map<number, Item[] | "loading">} */
  let pages = new Map();
  let total = 0;
  /** @type {number[]} Those in view come first. */
  let wanted = [];

  /** @param {number} index */
  const pageOf = (index) => Math.floor(Math.max(0, Math.min(index, total - 1)) / PAGE_SIZE);
  /** @param {number} page */
  const loadPage = (page) => load(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);

  /** @param {number} page */
  async function fetchPage(page) {
    const target = pages.set(page, "loading");
    try {
      target.set(page, (await loadPage(page)).items);
    } catch {
      // The next scroll or the reconnection asks again.
      target.delete(page);
      return;
    }
    onArrival();
  }

  return {
    total: () => total,
    /** @param {number} index */
    at(index) {
      const page = pages.get(Math.floor(index / PAGE_SIZE));
      return Array.isArray(page) ? page[index % PAGE_SIZE] : undefined;
    },
    /**
     * @param {number} first
     * @param {number} end
     */
    want(first, end) {
      wanted = [...new Set([first, end - 1, end + LOOKAHEAD, first - LOOKAHEAD].map(pageOf))];
      for (const [page, items] of pages) {
        const isFar = wanted.every((near) => Math.abs(page - near) > PAGES_KEPT_AROUND);
        if (isFar && page > 0 && items !== "loading") pages.delete(page);
      }
      const loading = [...pages.values()].filter((items) => items === "loading").length;
      const missing = wanted.filter((page) => !pages.has(page));
      missing.slice(0, Math.max(0, MOST_AT_ONCE - loading)).forEach(fetchPage);
    },
    async reload() {
      const numbers = [...new Set([0, ...wanted])];
      const loaded = await Promise.all(numbers.map(loadPage));
      pages = new Map(numbers.map((page, index) => [page, loaded[index].items]));
      total = loaded[0].total;
    },
  };
}
