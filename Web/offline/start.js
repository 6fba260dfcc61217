// What can wait until the first screen is shown: keeping the page on the device, and going on with downloads.

import { onChange } from "../core/events.js";
import { Unreachable, hasDownloads, logIn } from "../core/mpd.js";
import { sendReports } from "../core/reports.js";
import { forget, recall } from "../core/storage.js";
import { keepPage } from "./updates.js";

/** Version 0.1.0 kept the password itself, which is traded for a login. */
async function replaceStoredPassword() {
  const password = recall("password", "");
  if (password) await logIn(password).catch((error) => error instanceof Unreachable && Promise.reject(error));
  forget("password");
}

/** Only the server can remove the cookie. */
async function finishLoggingOut() {
  if (!recall("isLoggingOut", false)) return;
  if ((await fetch("logout", { method: "POST" })).ok) forget("isLoggingOut");
}

function catchUp() {
  for (const task of [replaceStoredPassword, finishLoggingOut])
    task().catch((error) => console.info("Left for later", error));
}

keepPage();
catchUp();
sendReports();
onChange(["connected"], catchUp);
if (hasDownloads()) import("./downloader.js").then(({ synchronize }) => synchronize());
