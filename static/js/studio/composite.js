// The live composite and the choice of its background.
import { clearError, showError } from "../lib/feedback.js";
import htmx from "../lib/fragments.js";
import { latestOnly, request } from "../lib/http.js";
import { loadPicture, showPicture } from "../lib/pictures.js";
import { saveInTurn } from "../lib/saving.js";
import { api, chosen, pageUrl } from "./elements.js";
import { selection } from "./selection.js";
import { stage } from "./stage.js";

const preview = document.getElementById("composite");
const backgrounds = document.getElementById("backgrounds");
const nextSignal = latestOnly();

async function refresh() {
  const signal = nextSignal();
  const empty = selection.isEmpty;
  if (chosen("view") === "composite") stage.refresh();
  for (const link of document.querySelectorAll(".downloads [href*='/exports/']")) {
    link.ariaDisabled = empty;
  }
  try {
    if (!empty)
      showPicture(preview, await loadPicture(`${api}/exports/composite?screen=true`, signal));
    preview.hidden = empty;
    document.getElementById("composite-empty").hidden = !empty;
  } catch (error) {
    showError(preview, error);
  }
}

async function setBackground(background) {
  clearError(preview);
  try {
    await saveInTurn(() => request(`${api}/background`, { method: "PUT", json: { background } }));
    refresh();
  } catch (error) {
    showError(preview, error);
  }
}

function chooseColour(picker) {
  Object.assign(picker.previousElementSibling, { value: picker.value, checked: true });
  setBackground(picker.value);
}

backgrounds.addEventListener("change", ({ target }) => {
  if (target.type === "color") chooseColour(target);
  else setBackground(target.value);
});
// Opening the picker already chooses its colour, since closing it unchanged fires nothing.
backgrounds.addEventListener(
  "click",
  ({ target }) => target.type === "color" && chooseColour(target),
);
backgrounds.addEventListener("uploaded", async ({ detail }) => {
  await setBackground(`image:${detail.id}`);
  htmx.ajax("GET", `${pageUrl}/backgrounds`, { target: backgrounds, source: backgrounds });
});
selection.addEventListener("saved", refresh);
