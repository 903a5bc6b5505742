// Which model smart clicks use, and getting the photo ready for the learned one.
import { runTask } from "../lib/feedback.js";
import "../lib/fragments.js";
import { request } from "../lib/http.js";
import { api, chosen, frame, studio } from "../studio/elements.js";

let encoding = "not begun";

const isDownloaded = () => document.getElementById("model-note").dataset.state === "ready";
const isWanted = () => isDownloaded() && chosen("model") === "learned";

/** The learned model's fields of a click; null while clicks go by colour, which never waits. */
export function learnedClick() {
  if (!isWanted() || encoding !== "done") return null;
  return { model: "learned", extent: chosen("extent") };
}

async function encode() {
  encoding = "under way";
  const label = "The model is studying the photo. Meanwhile, clicks go by colour.";
  const answer = await runTask(label, frame, (signal) =>
    request(`${api}/encoding`, { method: "POST", signal }),
  );
  encoding = answer ? "done" : "not begun";
  if (!answer) studio.querySelector('[name="model"][value="colour"]').checked = true;
  studio.dispatchEvent(new Event("change"));
}

function update() {
  if (isWanted() && encoding === "not begun") encode();
  studio.dataset.model = learnedClick() ? "learned" : "colour";
}

/** Called once the page shows a selection, so that encoding does not hold that up. */
export function prepareModel() {
  studio.addEventListener("change", update);
  document.addEventListener("htmx:after:swap", update);
  update();
}
