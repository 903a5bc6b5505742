// The controls: each changes a setting, and follows it when a link or the back button does.
import { clearError, showError } from "../lib/feedback.js";
import { tieLogSlider } from "../lib/log-slider.js";
import { pause } from "./player.js";
import { unfoldTab } from "./presenter.js";
import { shown } from "./shown.js";
import { adjust, change, LAST_STEP, onChange, parse, settingsOf, state, typed } from "./state.js";

const lab = document.getElementById("lab");
const kBox = document.getElementById("k");
const newInput = document.getElementById("new-input");
const OF_THE_VIEW = ["tab", "view", "speed", "beside"];

function another(number) {
  const drawn = 1 + Math.floor(Math.random() * 9999);
  return drawn === number ? another(number) : drawn;
}

/** Change the setup, and go to `step` of its result: by default the last, or null to play. */
function setUp(changes, step = LAST_STEP, drag = undefined) {
  pause();
  clearError(kBox);
  change({ step, ...changes }, drag);
}

/** New data starts over if k-means was playing, and otherwise shows its result. */
const setData = (changes) =>
  setUp(changes, shown.playing && state.method === "kmeans" ? null : LAST_STEP);

export function rerun() {
  // A seed would change nothing about centres that were placed by hand.
  setUp({ seed: another(state.seed), init: state.init === "own" ? "random" : state.init });
  if (state.method === "kmeans" && state.tab === "runs") unfoldTab(true);
}

const isPointSet = () => lab.querySelector(`[label=Points] [value="${state.input}"]`);

function renewInput() {
  if (state.input === "drawn") setData({ points: "" });
  else setData({ input: isPointSet() ? state.input : "scene", scene: another(state.scene) });
}

function onControl({ target: { name, type, value, checked } }) {
  if (!(name in state)) return;
  const changes = { [name]: type === "checkbox" ? checked : typed(name, value) };
  if (OF_THE_VIEW.includes(name)) adjust(changes);
  else if (name === "init") setUp(changes, value === "own" ? 0 : null);
  else if (name === "input" || name === "position") setData(changes);
  else setUp(changes);
}

/** `data-set` changes the settings that it names; a `data-setup` link replaces them all. */
function onLink(event) {
  const link = event.target.closest("[data-set], [data-setup]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.set) return setUp(parse(link.dataset.set));
  setUp(settingsOf(link.search));
  // A part of the lesson that names another tab is about what that tab shows.
  unfoldTab(state.tab !== "try");
  scrollTo({ top: 0 });
}

function followSettings(followK) {
  for (const control of lab.querySelectorAll("[name]")) {
    const value = state[control.name];
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "checkbox") control.checked = value;
    else if (control.value !== String(value)) control.value = value;
  }
  for (const choice of lab.querySelectorAll("[data-k]")) {
    choice.ariaCurrent = Number(choice.dataset.k) === state.k ? "true" : null;
  }
  // What is being typed or dragged is left alone.
  if (kBox.valueAsNumber !== state.k && (kBox.validity.valid || document.activeElement !== kBox)) {
    kBox.value = state.k;
    followK();
  }
  const renewal = isPointSet() ? "New points" : "New image";
  newInput.textContent = state.input === "drawn" ? "Clear points" : renewal;
}

export function listenToControls() {
  const followK = tieLogSlider(document.getElementById("k-slider"), kBox);
  kBox.addEventListener("input", () => {
    const tooMany = kBox.validity.rangeOverflow;
    if (tooMany) kBox.value = kBox.max;
    if (kBox.validity.valid) setUp({ k: kBox.valueAsNumber }, LAST_STEP, "k");
    if (tooMany) showError(kBox, new Error(`k can be at most ${kBox.max}, which is now shown.`));
  });
  kBox.addEventListener("change", () => kBox.reportValidity());
  kBox.addEventListener("blur", () => followSettings(followK));
  lab.addEventListener("change", onControl);
  lab.addEventListener("click", onLink);
  newInput.addEventListener("click", renewInput);
  for (const id of ["rerun", "rerun-rival"]) {
    document.getElementById(id).addEventListener("click", rerun);
  }
  onChange(() => followSettings(followK));
}
