/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const hours = Math.floor(whole / 3600);
  const minutes = Math.floor(whole / 60) % 60;
  const rest = whole % 60;
  const parts = hours ? [hours, minutes, rest] : [minutes, rest];
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} seconds */
export function playTime(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {(string | false)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** @param {string} date In ISO 8601. */
export const day = (date) => new Date(date).toLocaleDateString(undefined, { dateStyle: "medium" });

export const { compare } = new Intl.Collator(undefined, { numeric: true });

/**
 * A name with a sign for each byte that is not text, which the server spells as a private character.
 * @param {string} name
 */
export const legible = (name) => name.replace(/[\uEF00-\uEFFF]/g, "\uFFFD");
