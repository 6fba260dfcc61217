// Keeps the page on this device, and takes a new version from the server when that disturbs nobody.

import { onChange } from "../core/events.js";
import { device } from "../players/device.js";
import { canDownload } from "./wishes.js";

/** The folder that the page's files come from is named for their version. */
const [, VERSION] =
  (document.querySelector("script[type=module]") || document.body).outerHTML.match(/v\/(\w+)\//) || [];

/** @type {(() => void) | null} What brings the new version, once there is one. */
let update = null;

function updateIfIdle() {
  const isTyping = document.activeElement instanceof HTMLInputElement || document.querySelector("dialog") !== null;
  if (update && !device.state().isPlaying && !isTyping) update();
}

/** @param {() => void} step */
function offer(step) {
  update = step;
  updateIfIdle();
}

/** The policy of the page lets no plain text stand for a script's address. */
function workerAddress() {
  /** @typedef {{ createScriptURL: (url: string) => string }} Policy */
  /** @type {{ trustedTypes?: { createPolicy: (name: string, rules: Policy) => Policy } }} */
  const { trustedTypes } = /** @type {object} */ (window);
  const rules = { createScriptURL: () => "worker.js" };
  return (trustedTypes ? trustedTypes.createPolicy("worker", rules) : rules).createScriptURL("");
}

async function followWorker() {
  const { serviceWorker } = navigator;
  let hadWorker = serviceWorker.controller !== null;
  serviceWorker.addEventListener("controllerchange", () => {
    if (hadWorker) offer(() => location.reload());
    hadWorker = true;
  });
  const registration = await serviceWorker.register(workerAddress());
  function offerWaiting() {
    const { waiting, active } = registration;
    if (waiting && active) offer(() => waiting.postMessage("take over"));
  }
  function watchInstalling() {
    if (registration.installing) registration.installing.addEventListener("statechange", offerWaiting);
  }
  registration.addEventListener("updatefound", watchInstalling);
  watchInstalling();
  offerWaiting();
  onChange(["connected"], () => registration.update().catch((error) => console.info("No update", error)));
}

/** Where no worker is allowed, the files of an old version are gone as soon as the server has a new one. */
function followServer() {
  onChange(["connected"], async () => {
    const response = await fetch("version").catch(() => null);
    if (response && response.ok && (await response.text()).trim() !== VERSION) offer(() => location.reload());
  });
}

export async function keepPage() {
  onChange(["playback"], updateIfIdle);
  addEventListener("hashchange", updateIfIdle);
  // A browser also refuses a worker where it was told to overlook a certificate that it does not trust.
  if (canDownload) await followWorker().catch(followServer);
  else followServer();
}
