// The composition page's panel: its layers, background and saving.
import { listenForBackgrounds } from "../lib/background-picker.js";
import htmx from "../lib/fragments.js";
import { listenForSaving } from "../lib/save-dialog.js";
import { focusLayer } from "./canvas.js";
import "./commands.js";
import { composition } from "./composition.js";
import "./dragging.js";

const list = document.getElementById("layers");
const adder = document.getElementById("add-layer");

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

function addLayer(image) {
  adder.open = false;
  composition.rebuild("Cutting out", "/layers", { method: "POST", json: { image } });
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
listenForBackgrounds((background) => {
  composition.rebuild("Changing the background", "/background", {
    method: "PUT",
    json: { background },
  });
});
composition.addEventListener("change", markList);
composition.addEventListener("saved", showSize);
composition.addEventListener("rebuilt", async () => {
  await htmx.ajax("GET", `${location.pathname}/layers`, { target: list, source: list });
  markList();
});
listenForSaving();
showSize();
composition.activate(composition.active?.id);
