// Which model smart clicks use, and getting the photo ready for the learned one.
import "../lib/fragments.js";
import { request } from "../lib/http.js";
import { api, chosen, studio } from "../studio/elements.js";

let encoding = "not begun";

/** `ability` is "findsSubjects" or "takesClicks". */
export const isDownloaded = (ability) => ability in document.getElementById("model-note").dataset;

export const isLearned = () => isDownloaded("takesClicks") && chosen("model") === "learned";
export const answersAtOnce = () => isLearned() && encoding === "done";

export function clickFields() {
  return isLearned() ? { model: "learned", extent: chosen("extent") } : { model: "colour" };
}

/** Encode the photo in the background, with no progress or error shown. A click shows those. */
async function encode() {
  encoding = "under way";
  const answer = await request(`${api}/encoding`, { method: "POST" }).catch(() => null);
  encoding = answer ? "done" : "failed";
  update();
}

function update() {
  if (isLearned() && encoding === "not begun") encode();
  studio.dataset.model = answersAtOnce() ? "learned" : "colour";
}

/** Called once the page shows a result, so that encoding does not hold that up. */
export function prepareModel() {
  studio.addEventListener("change", update);
  document.addEventListener("htmx:after:swap", update);
  update();
}
