// The controls: each changes a setting, and follows it when a link or the back button does.

import { clearError } from "../lib/feedback.js";
import { element, isOffline, lab } from "./config.js";
import { pause } from "./player.js";
import { unfoldTab } from "./presenter.js";
import { shown } from "./shown.js";
import { adjust, change, hasSeed, LAST_STEP, onChange, parse, state, typed } from "./state.js";

const OF_THE_VIEW = ["tab", "view", "speed", "beside"];
const OF_THE_DATA = ["input", "position", "weight", "space"];

let another = (name) => {
  const drawn = 1 + Math.floor(Math.random() * 9999);
  return drawn === state[name] ? another(name) : drawn;
};

/** A saved lesson draws its seeds and scenes from the few that it holds. */
export function drawAnotherBy(draw) {
  another = draw;
}

/** Change the setup, and go to `step` of its result: by default the last, or null to play. */
export function setUp(changes, step = LAST_STEP, drag = undefined) {
  pause();
  clearError(element("rerun"));
  change({ step, ...changes }, drag);
}

/** New data starts over if a run was playing, and otherwise shows its result. */
const setData = (changes) => setUp(changes, shown.playing && hasSeed() ? null : LAST_STEP);

export function rerun() {
  if (!element("rerun").offsetParent && !state.full) return;
  // A seed would change nothing about these starts.
  const init = ["own", "elbow"].includes(state.init) ? "random" : state.init;
  setUp({ seed: another("seed"), init, ...(isOffline && { against: "" }) });
  if (hasSeed() && state.tab === "runs") unfoldTab(true);
}

const isPointSet = () => shown.data?.isPlane;

function renewInput() {
  if (state.input === "drawn") setData({ points: "" });
  else setData({ input: isPointSet() ? state.input : "scene", scene: another("scene") });
}

function onControl({ target }) {
  const { name, type, value, checked } = target;
  if (!(name in state) || target.closest("dialog") || !target.reportValidity()) return;
  const changes = { [name]: type === "checkbox" ? checked : typed(name, value) };
  if (OF_THE_VIEW.includes(name)) adjust(changes);
  else if (name === "init") setUp(changes, value === "own" ? 0 : null);
  else if (OF_THE_DATA.includes(name)) setData(changes);
  else setUp(changes);
}

/** `data-set` changes the settings that it names, and shows the result. */
function onLink(event) {
  const link = event.target.closest("[data-set]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  setUp(parse(link.dataset.set));
}

export function followSettings() {
  for (const control of lab.querySelectorAll("[name]")) {
    const value = state[control.name];
    if (value === undefined) continue;
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "checkbox") control.checked = value;
    else if (control.value !== String(value) && !control.matches("[type=number]:focus"))
      control.value = value;
  }
  for (const choice of lab.querySelectorAll("[data-k]")) {
    const isPlotted = !choice.closest(".k-plot") || state.init === "elbow";
    choice.ariaCurrent = isPlotted && Number(choice.dataset.k) === state.k ? "true" : null;
  }
  const renewal = isPointSet() ? "New points" : "New image";
  element("new-input").textContent = state.input === "drawn" ? "Clear points" : renewal;
}

export function listenToControls() {
  lab.addEventListener("change", onControl);
  lab.addEventListener("click", onLink);
  element("new-input").addEventListener("click", renewInput);
  element("rerun").addEventListener("click", rerun);
  onChange(followSettings);
}
