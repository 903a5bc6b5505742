// The live composite, with its background and finish.
import { runTask, showError } from "../lib/feedback.js";
import { listenForFinish } from "../lib/finish.js";
import { latestOnly, requestJson } from "../lib/http.js";
import { loadPicture, showPicture } from "../lib/pictures.js";
import { allSaved, oneAtATime } from "../lib/saving.js";
import { saveChoice } from "./choices.js";
import { api, frame, studio } from "./elements.js";
import { selection } from "./selection.js";

// Wait this long before requesting the preview, so that the click is painted first.
const SETTLE_MS = 60;
// The preview's size: the large view's, or twice the panel's width. Larger is slower to matte.
const SIDE = studio.dataset.mode === "cutout" ? sideOfLargeView() : 640;
const PREVIEW_URL = `${api}/exports/composite?screen=true&side=${SIDE}`;
const preview = document.getElementById("composite");
const nextSignal = latestOnly();

/** Only two sizes are used, so that the server's cached cut-outs can be reused. */
function sideOfLargeView() {
  const { clientWidth, clientHeight } = frame.parentElement;
  return Math.max(clientWidth, clientHeight) * devicePixelRatio > 1200 ? 1440 : 1000;
}

async function refresh() {
  const signal = nextSignal();
  const empty = selection.isEmpty;
  document.dispatchEvent(new Event("composite-changed"));
  for (const control of studio.querySelectorAll("[data-needs-selection]")) {
    control.ariaDisabled = empty;
  }
  preview.ariaBusy = true;
  try {
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    await allSaved();
    signal.throwIfAborted();
    const picture = empty ? null : await loadPicture(PREVIEW_URL, signal);
    if (picture) showPicture(preview, picture);
    Object.assign(preview, { hidden: empty, ariaBusy: false });
    document.getElementById("composite-empty").hidden = !empty;
    document.dispatchEvent(new CustomEvent("composite-shown", { detail: picture }));
  } catch (error) {
    showError(preview, error);
  }
}

async function save(part, json) {
  document.dispatchEvent(new Event("worked-on"));
  const isSaved = await saveChoice(part, json);
  refresh();
  return isSaved;
}

const startComposition = oneAtATime((button) =>
  runTask("Cutting out", button, async (signal) => {
    await allSaved();
    const { image, revision } = studio.dataset;
    const options = { method: "POST", json: { image }, signal };
    const { id } = await requestJson(`/api/compositions?revision=${revision}`, options);
    location.assign(`/compose/${id}`);
    // Stay busy until the next page loads, so that another click cannot start a second one.
    await new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
  }),
);

listenForFinish(save);
for (const button of studio.querySelectorAll("[data-arrange]")) {
  button.addEventListener("click", () => startComposition(button));
}
selection.addEventListener("saved", refresh);
