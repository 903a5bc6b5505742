// The settings form: each change asks for a new segmentation, which the stage then shows.
import { listenForCuts } from "../lib/dendrogram.js";
import { startTask } from "../lib/feedback.js";
import htmx from "../lib/fragments.js";
import { setNumber, tieLogSlider } from "../lib/log-slider.js";
import { allSaved } from "../lib/saving.js";
import { saveChoice } from "./choices.js";
import { frame, pageUrl } from "./elements.js";
import { selection } from "./selection.js";
import { stage } from "./stage.js";

const TYPING_PAUSE_MS = 350;
const holder = document.getElementById("settings-holder");
const result = document.getElementById("result");
const byId = (id) => document.getElementById(id);
const tasks = new WeakMap();
let newest;
let typing;
let unsaved = false;

/** Other settings number the segments anew, so by default splits are dropped. */
function submit(split = []) {
  unsaved = true;
  askForResult(split);
}

function askForResult(split) {
  byId("split").value = split;
  // Settings in the address would override the saved ones on reload.
  history.replaceState(null, "", `${pageUrl}?mode=segment`);
  byId("settings").dispatchEvent(new Event("settings-changed"));
}

function showSplit({ detail: settings }) {
  const unsplit = (fields) => JSON.stringify({ ...fields, split: null });
  if (unsplit(settings) === unsplit(stage.result?.settings)) askForResult(settings.split);
  else allSaved().then(() => location.replace(`${pageUrl}?mode=segment`));
}

function showOptions(method) {
  for (const setting of holder.querySelectorAll("[data-methods]")) {
    setting.hidden = !setting.dataset.methods.split(" ").includes(method);
  }
}

function explainNormalization() {
  byId("normalize-hint").textContent = byId("normalize").selectedOptions[0].dataset.hint;
}

function prepareForm() {
  tieLogSlider(byId("k-slider"), byId("k"));
  explainNormalization();
}

async function choosePreset(preset) {
  const open = [...holder.querySelectorAll("details[open]")].map(({ id }) => id);
  const query = new URLSearchParams({ preset, k: stage.result?.settings.k ?? byId("k").value });
  await htmx.ajax("GET", `${pageUrl}/preset?${query}`, { target: holder, source: holder });
  for (const id of open) byId(id).open = true;
  holder.querySelector("[name=preset]:checked").focus();
  prepareForm();
  submit();
}

holder.addEventListener("input", ({ target, inputType }) => {
  if (target.name === "preset") return choosePreset(target.value);
  if (target.name === "method") showOptions(target.value);
  if (target.name === "normalize") explainNormalization();
  if (target.name.startsWith("weight-")) {
    holder.querySelector(`[name=features][value="${target.name.slice(7)}"]`).checked = true;
  }
  clearTimeout(typing);
  if (inputType) typing = setTimeout(submit, TYPING_PAUSE_MS);
  else submit();
});
holder.addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.target !== result) return;
  tasks.set(ctx, startTask("Segmenting", ctx.request.abort));
  if (stage.result) frame.classList.add("stale");
  newest = ctx;
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!tasks.has(ctx)) return;
  tasks.get(ctx).finish();
  if (ctx.status === "swapped") presentResult();
  if (newest === ctx) frame.classList.remove("stale");
});

function presentResult() {
  const segments = byId("segments");
  const { query, settings, preset } = segments.dataset;
  for (const radio of holder.querySelectorAll("[name=preset]"))
    radio.checked = radio.value === preset;
  if (unsaved) saveChoice("settings", JSON.parse(settings));
  unsaved = false;
  stage.present({
    query,
    settings: JSON.parse(settings),
    k: segments.querySelectorAll(".segment").length,
  });
}

// Opening the page only reads; settings are saved once a change of them has given a result.
htmx.ajax("GET", `${pageUrl}/result`, { source: result, target: result });
result.addEventListener("click", ({ target }) => {
  if (target.closest("#unsplit")) submit(stage.result.settings.split.slice(0, -1));
});
selection.addEventListener("split", showSplit);
prepareForm();
listenForCuts(result, (k) => setNumber(byId("k"), k));
