// Gives a phone what it needs to log in, with a Subsonic app or with this page.

import { h } from "../core/dom.js";
import { ask, fields } from "../core/mpd.js";
import { button } from "../parts/controls.js";
import { askForText, showDialog } from "../parts/dialogs.js";
import { field, qrCode } from "../parts/qr-code.js";
import { addressForPhones, secureSteps } from "./secure-page.js";

const USER = "owner";

export async function connectPhone() {
  // Whoever is not the owner is asked for the password first.
  await ask("users");
  const device = await askForText("Connect a phone", {
    label: "Name of the phone",
    verb: "Make a password",
    detail: "Each phone gets a password of its own, for this page or for an app that speaks Subsonic, such as Amperfy.",
  });
  if (!device) return;
  const { password } = fields(await ask("userpassword", USER, device));
  const server = await addressForPhones();
  const content = [
    server
      ? field("Address", server, await qrCode("Address", server))
      : h("p", { class: "problem" }, "Only this machine can connect so far. Start rondo with --listen any."),
    field("User name", USER),
    field("Password", password, await qrCode("Password", password)),
    server &&
      h("details", {}, h("summary", {}, "Or use this page offline, with no app"), await secureSteps(server, true)),
  ];
  await showDialog("Connect a phone", "question", (answer) => [
    h("p", {}, "Add a Subsonic server in the app. The phone's camera can copy a code. The password shows only now."),
    ...content,
    h(
      "footer",
      {},
      button(null, "Done", () => answer(null), "primary"),
    ),
  ]);
}
