// The settings form. Each change is saved at once, and undone if it gives no result.
import { listenForCuts } from "../lib/dendrogram.js";
import { showError } from "../lib/feedback.js";
import htmx from "../lib/fragments.js";
import { setNumber, tieLogSlider } from "../lib/log-slider.js";
import { allSaved, expectChange } from "../lib/saving.js";
import { saveChoice, saveSettingsForm } from "./choices.js";
import { chosen, frame, pageUrl } from "./elements.js";
import { askForResult, segmenting } from "./segmenting.js";
import { selection } from "./selection.js";
import { stage } from "./stage.js";

const TYPING_PAUSE_MS = 350;
const OWN_ADDRESS = `${pageUrl}?mode=segment`;
const holder = document.getElementById("settings-holder");
const result = document.getElementById("result");
const byId = (id) => document.getElementById(id);
let typing;

/** Settings from a link are only shown. They are saved once the user works with them. */
const areFromLink = () => [...new URLSearchParams(location.search).keys()].some(isSetting);
const isSetting = (name) => name !== "mode";

function save() {
  if (areFromLink()) history.replaceState(null, "", OWN_ADDRESS);
  saveSettingsForm();
}

/** New settings renumber the segments, so splits are dropped by default. */
function submit({ split = [], pause = 0 } = {}) {
  byId("split").value = split;
  save();
  if (!pause) return askForResult();
  const arrive = expectChange();
  const timer = setTimeout(() => {
    if (typing === timer) askForResult();
    arrive();
  }, pause);
  typing = timer;
}

function showSplit({ detail: settings }) {
  const unsplit = (fields) => JSON.stringify({ ...fields, split: null });
  if (unsplit(settings) !== unsplit(stage.result?.settings)) {
    return allSaved().then(() => location.replace(OWN_ADDRESS));
  }
  byId("split").value = settings.split;
  askForResult();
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
  tieLogSlider(byId("bandwidth-slider"), byId("bandwidth"));
  explainNormalization();
}

/** Put in the form for the settings of `query`, and call `then`. */
async function replaceForm(query, then) {
  const arrive = expectChange();
  const open = [...holder.querySelectorAll("details[open]")].map(({ id }) => id);
  const old = byId("settings");
  await htmx.ajax("GET", `${pageUrl}/settings?${query}`, { target: holder, source: holder });
  if (!old.isConnected) {
    for (const id of open) byId(id).open = true;
    holder.querySelector("[name=preset]:checked, [name=method]:checked").focus();
    prepareForm();
    then();
  }
  arrive();
}

function choosePreset(preset, kept = {}) {
  const k = byId("k").validity.valid ? byId("k").value : (stage.result?.settings.k ?? 5);
  replaceForm(new URLSearchParams({ preset, k, ...kept }), submit);
}

function keepOnlyWhatIsInSight() {
  const features = new FormData(byId("settings")).getAll("features");
  choosePreset("course", { method: chosen("method"), features });
}

function saveShownSettings() {
  if (stage.result && !areFromLink()) saveChoice("settings", stage.result.settings);
}

function goBackToShown() {
  if (!stage.result) {
    return showError(frame, new Error("Segmenting was cancelled. Change a setting to try again."));
  }
  saveShownSettings();
  replaceForm(stage.result.query, askForResult);
}

holder.addEventListener("input", ({ target, inputType }) => {
  const { name, value } = target;
  typing = null;
  if (name === "preset") return choosePreset(value);
  if (name === "method") showOptions(value);
  if (name === "normalize") explainNormalization();
  // Reset the weight of a feature that is turned off, as a reload would.
  if (name === "features" && !target.checked) target.form.elements[`weight-${value}`].value = 1;
  if (name.startsWith("weight-")) {
    holder.querySelector(`[name=features][value="${name.slice(7)}"]`).checked = true;
  }
  submit({ pause: inputType ? TYPING_PAUSE_MS : 0 });
});
holder.addEventListener("click", ({ target }) => {
  if (target.closest("#plain-settings")) keepOnlyWhatIsInSight();
});
holder.addEventListener("submit", (event) => event.preventDefault());
result.addEventListener("click", ({ target }) => {
  if (target.closest("#unsplit")) submit({ split: stage.result.settings.split.slice(0, -1) });
});
document.addEventListener("worked-on", () => areFromLink() && save());
segmenting.addEventListener("refused", saveShownSettings);
for (const source of [segmenting, stage]) source.addEventListener("cancelled", goBackToShown);
selection.addEventListener("split", showSplit);
listenForCuts(result, (k) => setNumber(byId("k"), k));
prepareForm();
askForResult();
