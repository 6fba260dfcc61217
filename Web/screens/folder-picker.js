import { fill, h } from "../core/dom.js";
import { baseName, compare, parentOf } from "../core/format.js";
import { ask, fields } from "../core/mpd.js";
import { button, iconButton, messageOf } from "../parts/controls.js";
import { showDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";

/**
 * Has the owner choose a folder of the server's machine, and adds it as a source.
 * @returns {Promise<string | null>} The source's name.
 */
export async function addSource() {
  const path = h("input", {
    type: "text",
    "aria-label": "Folder",
    autocapitalize: "off",
    spellcheck: "false",
    required: true,
  });
  const name = h("input", { type: "text", required: true, autocomplete: "off" });
  const folders = h("div", { class: "folders", tabindex: -1, autofocus: true });
  const problem = h("p", { class: "problem", role: "alert" });
  let isNamed = false;

  /** @param {() => Promise<unknown>} work */
  const reporting = (work) =>
    work().then(
      () => fill(problem),
      (error) => fill(problem, messageOf(error)),
    );

  /** @param {string[]} folder None for the server's choice. */
  async function open(...folder) {
    const reply = await ask("sourcebrowse", ...folder);
    const here = (path.value = fields(reply).folder);
    if (!isNamed) name.value = baseName(here);
    const names = reply
      .filter(([key, value]) => key === "directory" && !value.startsWith("."))
      .map(([, value]) => value);
    fill(
      folders,
      ...names
        .sort(compare)
        .map((child) =>
          h(
            "button",
            { type: "button", onclick: () => reporting(() => open(`${here}/${child}`).then(() => folders.focus())) },
            icon("folder"),
            h("span", {}, child),
            icon("forward"),
          ),
        ),
      names.length === 0 && h("p", { class: "detail" }, "No folders in here"),
    );
    folders.scrollTop = 0;
  }

  await open();
  name.addEventListener("input", () => (isNamed = true));
  path.addEventListener("input", () => isNamed || (name.value = baseName(path.value.replace(/\/+$/, ""))));
  path.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    reporting(() => open(path.value));
  });
  return showDialog("Add source", "question picker", (answer) => {
    /** @param {Event} event */
    function submit(event) {
      event.preventDefault();
      reporting(() => ask("sourceadd", name.value.trim(), path.value).then(() => answer(name.value.trim())));
    }
    return [
      h("p", {}, "Choose a folder on the server's machine."),
      h(
        "form",
        { onsubmit: submit },
        h(
          "div",
          { class: "path" },
          iconButton("back", "Enclosing folder", () => reporting(() => open(parentOf(path.value) || "/")), "soft"),
          path,
        ),
        folders,
        h("label", { class: "path" }, "Name", name),
        problem,
        h(
          "footer",
          {},
          button(null, "Cancel", () => answer(null)),
          h("button", { class: "button primary" }, "Add this folder"),
        ),
      ),
    ];
  });
}
