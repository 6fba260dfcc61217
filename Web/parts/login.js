// Logging in and out. The dialogs are loaded when they are wanted, since this is part of the first screen.

import { fill, h } from "../core/dom.js";
import { onChange } from "../core/events.js";
import { currentLogin } from "../core/mpd.js";
import { attempt } from "./controls.js";
import { icon } from "./icons.js";

/** @type {import("../core/mpd.js").PasswordPrompt} */
export const askToLogIn = async (problem, message) =>
  (await import("../screens/account.js")).askForPassword(problem, message);

export function accountButton() {
  /** @type {HTMLButtonElement} */
  const element = h("button", {
    type: "button",
    class: "icon-button soft account",
    onclick: attempt(async () => (await import("../screens/account.js")).showAccount(element)),
  });
  const showing = new AbortController();
  function show() {
    const login = currentLogin();
    const label = login ? `Logged in as ${login.user}` : "Log in";
    element.setAttribute("aria-label", label);
    element.title = label;
    fill(element, login ? [...login.user][0].toUpperCase() : icon("account"));
  }
  show();
  onChange(["login"], () => (element.isConnected ? show() : showing.abort()), showing.signal);
  return element;
}
