// Asking for the settings form's segmentation, which the stage then shows.
import { clearAllErrors, startTask } from "../lib/feedback.js";
import htmx from "../lib/fragments.js";
import { expectChange } from "../lib/saving.js";
import { frame, pageUrl } from "./elements.js";
import { stage } from "./stage.js";

const result = document.getElementById("result");
const endings = new WeakMap();
let newest;

/** Fires "refused" or "cancelled" if the newest settings give no result. */
export const segmenting = new EventTarget();

export function askForResult() {
  const source = document.getElementById("settings");
  htmx.ajax("GET", `${pageUrl}/result`, { source, target: result });
}

function presentResult() {
  const segments = document.getElementById("segments");
  const { query, settings, preset } = segments.dataset;
  for (const radio of document.querySelectorAll("[name=preset]")) {
    radio.checked = radio.value === preset;
  }
  // Any error on the page was about the previous settings.
  if (stage.result) clearAllErrors();
  stage.present({
    query,
    settings: JSON.parse(settings),
    k: segments.querySelectorAll(".segment").length,
  });
}

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.target !== result) return;
  endings.set(ctx, [startTask("Segmenting", ctx.request.abort).finish, expectChange()]);
  if (stage.result) frame.classList.add("stale");
  newest = ctx;
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!endings.has(ctx)) return;
  if (ctx.status === "swapped") presentResult();
  else if (ctx.response?.status >= 400) segmenting.dispatchEvent(new Event("refused"));
  else if (ctx === newest) segmenting.dispatchEvent(new Event("cancelled"));
  if (ctx === newest) frame.classList.remove("stale");
  for (const end of endings.get(ctx)) end();
});
