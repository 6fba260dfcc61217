/** Outlines on a grid of 24. */
const PATHS = {
  play: "M8 5.5v13l11-6.5z",
  pause: "M7 5.5h2.5v13H7zM14.5 5.5H17v13h-2.5z",
  next: "M6 6.5v11l9-5.5zM18 6v12",
  previous: "M18 6.5v11L9 12zM6 6v12",
  shuffle:
    "M3 7h2.5c5.5 0 5.5 10 11 10H21M3 17h2.5c1.8 0 3-1 4-2.6M21 7h-4.5c-1.8 0-3 1-4 2.6M18 4l3 3-3 3M18 14l3 3-3 3",
  repeat: "M4 11.5V11a4 4 0 0 1 4-4h12M17 4l3 3-3 3M20 12.5v.5a4 4 0 0 1-4 4H4M7 20l-3-3 3-3",
  more: "M4.5 12a.7.7 0 1 0 0-.01M11.3 12a.7.7 0 1 0 0-.01M18.1 12a.7.7 0 1 0 0-.01",
  plus: "M12 5v14M5 12h14",
  close: "M7 7l10 10M17 7 7 17",
  check: "m5 12.5 4.5 4.5L19 7.5",
  back: "m14.5 5-7 7 7 7",
  forward: "m10 7 5 5-5 5",
  down: "m5 9 7 7 7-7",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5 20 20",
  sort: "M8 5v14M4.5 15.5 8 19l3.5-3.5M16 19V5M12.5 8.5 16 5l3.5 3.5",
  grip: "M5 9h14M5 15h14",
  song: "M9 17.5V6l10-2v11.5M9 17.5a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0M19 15.5a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0",
  album: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M14.2 12a2.2 2.2 0 1 1-4.4 0 2.2 2.2 0 0 1 4.4 0",
  artist: "M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0M4.5 20a8 7 0 0 1 15 0",
  playlist: "M4 6h10M4 11h10M4 16h5M18 17V6l3 1.5M18 17a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0",
  queue: "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01",
  playNext: "M12 7h8M4 13h16M4 18.5h16M4 4.5v5L8 7z",
  playLast: "M4 5.5h16M4 11h16M12 17h8M4 14.5v5L8 17z",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  sync: "M5 10a7.3 7.3 0 0 1 13.5-1.5M19 4v4.7h-4.7M19 14a7.3 7.3 0 0 1-13.5 1.5M5 20v-4.7h4.7",
  quiet: "M5 9.5h3l4.5-4v13l-4.5-4H5z",
  loud: "M3 9.5h3l4.5-4v13L6 14.5H3zM14.5 9a4.5 4.5 0 0 1 0 6M17.5 6a8.5 8.5 0 0 1 0 12",
  speaker:
    "M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2M15 14.5a3 3 0 1 1-6 0 3 3 0 0 1 6 0M12 7.3h.01",
  phone: "M9 3h6a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2M11 18h2",
  edit: "m4 20 1-4.5L16 4.5a2.5 2.5 0 0 1 3.5 3.5l-11 11zM14 6.5l3.5 3.5",
  trash: "M4 7h16M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  heart: "M12 20C6.5 16.3 3.5 13 3.5 9.3A4.6 4.6 0 0 1 12 7a4.6 4.6 0 0 1 8.5 2.3c0 3.7-3 7-8.5 10.7z",
  radio:
    "M13.5 12a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0M8.3 8.3a5.2 5.2 0 0 0 0 7.4M15.7 8.3a5.2 5.2 0 0 1 0 7.4M5.4 5.4a9.3 9.3 0 0 0 0 13.2M18.6 5.4a9.3 9.3 0 0 1 0 13.2",
  endless:
    "M12 12c-1.7-2.4-3.2-4-5.3-4a4 4 0 0 0 0 8c2.1 0 3.6-1.6 5.3-4s3.2-4 5.3-4a4 4 0 0 1 0 8c-2.1 0-3.6-1.6-5.3-4",
  lyrics: "M6.5 4h11a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3H12l-4.5 4v-4h-1a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3M8 8.7h8M8 12.3h5",
  book: "M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5v13",
  clock: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M12 7v5l3.5 2",
  chart: "M5 19v-5M9.7 19V9M14.3 19v-7.5M19 19V5",
  sparkle: "M11 5c.7 5 3 7.3 8 8-5 .7-7.3 3-8 8-.7-5-3-7.3-8-8 5-.7 7.3-3 8-8M19 3v4M17 5h4",
  hourglass: "M6 3.5h12M6 20.5h12M7.5 3.5c0 8.5 9 8.5 9 17M16.5 3.5c0 8.5-9 8.5-9 17",
  rules: "M4 5h16l-6 7.5V18l-4 2v-7.5z",
  home: "M4 10.8 12 4l8 6.8V19a1 1 0 0 1-1 1h-4.5v-6h-5v6H5a1 1 0 0 1-1-1z",
  library: "M8 3.5h8M6 6.5h12M6 9.5h12a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2M10.5 13v4l3.5-2z",
  genre: "M4 5.5A1.5 1.5 0 0 1 5.5 4H11l9 9-7 7-9-9zM8.3 8.3h.01",
  composer:
    "M5 5h14a1 1 0 0 1 1 1v12a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1M9.3 5v14M14.7 5v14M8.5 5v8h1.6V5M13.9 5v8h1.6V5",
  calendar: "M6 5.5h12a2 2 0 0 1 2 2V18a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7.5a2 2 0 0 1 2-2M4 10.5h16M8.5 3.5v4M15.5 3.5v4",
  info: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M12 11v5.5M12 7.7h.01",
  moon: "M19.5 14.5A8 8 0 0 1 9.5 4.5a8 8 0 1 0 10 10z",
  undo: "M8.5 5 4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H10",
  select: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M8 12.3l2.8 2.8L16 9.5",
  copy: "M10 8h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-8a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2M4 15V6a2 2 0 0 1 2-2h9",
  sliders: "M6 4v16M12 4v16M18 4v16M3.5 14h5M9.5 8h5M15.5 16h5",
  download: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M12 7.5V16M8.5 12.7l3.5 3.5 3.5-3.5",
  account: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M15 10a3 3 0 1 1-6 0 3 3 0 0 1 6 0M6.3 18.8a6.5 5.5 0 0 1 11.4 0",
  lock: "M7 10.5h10a2 2 0 0 1 2 2V18a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-5.5a2 2 0 0 1 2-2M8 10.5V8a4 4 0 0 1 8 0v2.5",
  warning: "M12 4 2.5 20h19zM12 10v4.5M12 17.3h.01",
};
const FILLED = ["play", "pause", "next", "previous"];
const SVG = "http://www.w3.org/2000/svg";

/** @typedef {keyof PATHS} IconName */

/** @type {Map<IconName, SVGElement>} A copy costs less than a new one, and a scrolling list needs many. */
const drawn = new Map();

/** @param {IconName} name */
function draw(name) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const image = document.createElementNS(SVG, "svg");
  image.setAttribute("viewBox", "0 0 24 24");
  image.setAttribute("aria-hidden", "true");
  image.setAttribute("class", FILLED.includes(name) ? "icon filled" : "icon");
  image.append(path);
  drawn.set(name, image);
  return image;
}

/** @param {IconName} name */
export const icon = (name) => /** @type {SVGElement} */ ((drawn.get(name) || draw(name)).cloneNode(true));
