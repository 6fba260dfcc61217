// The dialogs for logging in and out.

import { counted } from "../core/format.js";
import { WrongPassword, currentLogin, hasDownloads, logIn } from "../core/mpd.js";
import { sendReports, waitingReports } from "../core/reports.js";
import { forget, remember } from "../core/storage.js";
import { wishes } from "../offline/wishes.js";
import { askForText, confirmLoss, showMenu } from "../parts/dialogs.js";
import { device } from "../players/device.js";

/** What this browser remembers of a user. */
const PERSONAL = ["login", "reports", "downloads", "deviceQueue", "deviceOrder", "deviceListen"];
const INVITATION = "Enter the password that you were given for this device. It tells who you are.";

/** @type {import("../core/mpd.js").PasswordPrompt} */
export function askForPassword(problem, message) {
  const detail = {
    missing: `${message} ${INVITATION}`.trim(),
    wrong: message.includes("too many")
      ? "Too many wrong passwords. Try again later."
      : "That password is not right. Try again.",
    owner:
      "Only the server's owner may do this. Open the link that rondo shows when it starts, or enter the password " +
      "from the file owner-password in its data folder.",
  }[problem];
  return askForText("Log in", { label: "Password", verb: "Log in", detail, isSecret: true });
}

/**
 * @param {import("../core/mpd.js").PasswordProblem} problem
 * @returns {Promise<void>}
 */
async function logInByChoice(problem = "missing", message = "") {
  const password = await askForPassword(problem, message);
  if (password === null) return;
  await logIn(password).catch((error) => {
    if (!(error instanceof WrongPassword)) throw error;
    return logInByChoice("wrong", error.message);
  });
}

async function logOut() {
  await sendReports();
  const unsent = waitingReports().length;
  const losses = [
    hasDownloads() && "The downloads are removed from this device.",
    unsent > 0 && `${counted(unsent, "change")} that the server has yet to hear of will be lost.`,
  ].filter(Boolean);
  if (losses.length > 0 && !(await confirmLoss("Log out?", losses.join(" "), "Log out"))) return;
  device.clear();
  await sendReports();
  if (hasDownloads()) await (await import("../offline/downloader.js")).removeDownloads(wishes());
  const response = await fetch("logout", { method: "POST" }).catch(() => null);
  if (!response || !response.ok) remember("isLoggingOut", true);
  PERSONAL.forEach(forget);
  location.replace(".");
}

/** @param {Element} anchor */
export function showAccount(anchor) {
  const login = currentLogin();
  if (!login) return logInByChoice();
  return showMenu(`Logged in as ${login.user}`, [{ icon: "lock", label: "Log out", run: logOut }], anchor);
}
