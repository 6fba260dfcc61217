// Values that a phone takes over, as text and as QR codes.

import { h } from "../core/dom.js";

/** The light margin that a QR code needs, in squares. */
const MARGIN = 4;

/**
 * The lines of the answer. None if it fails, since a dialog is of use without them.
 * @param {string} path
 */
export async function linesFrom(path, body = "") {
  const response = await fetch(path, { method: "POST", body }).catch(() => null);
  return response && response.ok ? (await response.text()).split("\n").filter(Boolean) : [];
}

/**
 * @param {string} label
 * @param {string} text
 */
export async function qrCode(label, text) {
  const rows = await linesFrom("phone/qr", text);
  const side = rows.length + 2 * MARGIN;
  const canvas = h("canvas", { width: side, height: side, role: "img", "aria-label": `${label} as a QR code` });
  const context = canvas.getContext("2d");
  if (!context || rows.length === 0) return null;
  context.fillStyle = "white";
  context.fillRect(0, 0, side, side);
  context.fillStyle = "black";
  rows.forEach((row, y) =>
    [...row].forEach((square, x) => square === "1" && context.fillRect(MARGIN + x, MARGIN + y, 1, 1)),
  );
  return canvas;
}

/**
 * @param {string} label
 * @param {string} text
 * @param {Element | null} code
 */
export const field = (label, text, code = null) =>
  h("div", { class: "login-field" }, h("p", {}, h("span", { class: "detail" }, label), h("code", {}, text)), code);
