// Walks a phone to the page over HTTPS, without which its browser keeps nothing for use offline.

import { h } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { showDialog } from "../parts/dialogs.js";
import { field, linesFrom, qrCode } from "../parts/qr-code.js";

const isOnServerMachine = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** The address at which a phone reaches this page. Undefined if only the server's machine can connect. */
export async function addressForPhones() {
  if (isOnServerMachine) return (await linesFrom("phone/addresses"))[0];
  return new URL(".", location.href).href.replace(/\/$/, "");
}

/**
 * @param {string} label
 * @param {string} address
 * @param {boolean} isForAnother Whether the dialog is read on another device than the phone.
 */
const destination = async (label, address, isForAnother) =>
  isForAnother
    ? field(label, address, await qrCode(label, address))
    : h(
        "a",
        { class: "button", href: address },
        label === "Certificate" ? "Get the certificate" : "Open the secure page",
      );

/**
 * @param {string} server Its address, as the phone reaches it now.
 * @param {boolean} isForAnother
 */
export async function secureSteps(server, isForAnother) {
  const { port, authority } = Object.fromEntries((await linesFrom("phone/https")).map((line) => line.split(": ")));
  const here = new URL(server);
  // A proxy brings a certificate of its own.
  const isProxied = here.protocol === "https:" && here.port !== port;
  if (!port && !isProxied)
    return h(
      "p",
      { class: "problem" },
      "This server has no HTTPS. Set https_port, or put it behind Tailscale or Caddy.",
    );
  const page = isProxied ? server : `https://${here.hostname}:${port}`;
  const needsAuthority = authority && !isProxied;
  return h(
    "ol",
    { class: "steps" },
    needsAuthority &&
      h(
        "li",
        {},
        "Get this server's certificate. It is good for this machine and private addresses only.",
        await destination("Certificate", `${server}/certificate`, isForAnother),
      ),
    needsAuthority &&
      h(
        "li",
        {},
        "Have the phone trust it.",
        h(
          "p",
          { class: "detail" },
          "iPhone: in Settings, install the downloaded profile. " +
            "Then switch it on under General, About, Certificate Trust Settings.",
        ),
        h("p", { class: "detail" }, "Android: in Settings, search for “CA certificate”, and install the file."),
        h(
          "p",
          { class: "detail" },
          "Its SHA-256 fingerprint begins with ",
          h(
            "code",
            {},
            authority
              .slice(0, 16)
              .toUpperCase()
              .replace(/..(?!$)/g, "$& "),
          ),
          ".",
        ),
      ),
    h("li", {}, "Open the secure page, and add it to the home screen.", await destination("Page", page, isForAnother)),
    h("li", {}, "Open it from there, log in, and download your music."),
  );
}

export async function explainSecurePage() {
  const steps = await secureSteps(new URL(".", location.href).href.replace(/\/$/, ""), false);
  await showDialog("Downloads need a secure connection", "question", (answer) => [
    steps,
    h(
      "footer",
      {},
      button(null, "Done", () => answer(null), "primary"),
    ),
  ]);
}
