// The composition page's panel: its layers, canvas, background and saving.
import { listenForBackgrounds, markBackground } from "../lib/background-picker.js";
import { listenForCanvas, showCanvasChoice } from "../lib/canvas-picker.js";
import htmx from "../lib/fragments.js";
import { askForName } from "../lib/rename.js";
import { listenForSaving } from "../lib/save-dialog.js";
import { focusLayer } from "./canvas.js";
import "./commands.js";
import { composition } from "./composition.js";
import "./dragging.js";

const list = document.getElementById("layers");
const adder = document.getElementById("add-layer");
const round = document.querySelector('[name="round"]');

function markList() {
  const ids = composition.state.layers.map(({ id }) => id);
  for (const button of list.querySelectorAll("[data-layer]")) {
    button.ariaPressed = button.dataset.layer === composition.active?.id;
    button.parentElement.style.order = -ids.indexOf(button.dataset.layer);
  }
}

function showSize() {
  const { width, height } = composition.state;
  document.getElementById("full-size").textContent = `Full size is ${width} × ${height}.`;
}

function markCanvas() {
  showCanvasChoice(composition.state.canvas);
  round.checked = composition.state.round;
}

async function addLayer(image) {
  adder.open = false;
  await composition.addLayer(image);
  if (composition.active) focusLayer(composition.active.id);
}

list.addEventListener("click", ({ target }) => {
  const id = target.closest("[data-layer]")?.dataset.layer;
  if (id) focusLayer(id);
});
adder.addEventListener("click", ({ target }) => {
  const image = target.closest("[data-image]")?.dataset.image;
  if (image) addLayer(image);
});
adder.addEventListener("uploaded", ({ detail }) => addLayer(detail.id));
listenForBackgrounds((background) => composition.setBackground(background));
composition.addEventListener("change", markList);
composition.addEventListener("change", showSize);
composition.addEventListener("rebuilt", async () => {
  markBackground(composition.state.background);
  await htmx.ajax("GET", `${location.pathname}/layers`, { target: list, source: list });
  markList();
});
composition.addEventListener("rebuilt", markCanvas);
listenForCanvas((canvas) => composition.setCanvas({ canvas }));
round.addEventListener("change", () => composition.setCanvas({ round: round.checked }));
document.getElementById("rename").addEventListener("click", () => {
  askForName(composition.api, composition.state.name);
});
markCanvas();
listenForSaving();
composition.activate(composition.active?.id);
