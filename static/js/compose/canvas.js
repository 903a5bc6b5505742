// Showing the composition: the server draws each layer, and CSS places it.
import { setAspect } from "../lib/pictures.js";
import { composition, frame, page } from "./composition.js";

const canvas = document.getElementById("canvas");
const handles = document.getElementById("handles");
const elements = new Map();
const backgroundStamp = () => composition.state.background_file ?? composition.state.background;

function position(element, { width, height, placement }) {
  Object.assign(element.style, {
    left: `${100 * placement.x}%`,
    top: `${100 * placement.y}%`,
    height: `${100 * placement.height}%`,
    aspectRatio: `${width} / ${height}`,
    rotate: `${placement.rotation}deg`,
  });
}

function createElement({ id, origin }) {
  const element = Object.assign(document.createElement("div"), { className: "layer", tabIndex: 0 });
  Object.assign(element, { role: "application", ariaLabel: origin.name });
  element.setAttribute("aria-describedby", "layer-keys");
  element.dataset.layer = id;
  element.append(Object.assign(new Image(), { alt: "", draggable: false }));
  elements.set(id, element);
  return canvas.appendChild(element);
}

function showLayer(layer, index) {
  const element = elements.get(layer.id) ?? createElement(layer);
  const { shadow, match, flip } = layer.placement;
  // The background is in the address only so that a matched layer is fetched again for a new one.
  const query = new URLSearchParams({
    shadow,
    match,
    on: match ? backgroundStamp() : "",
  });
  const [picture, url] = [
    element.firstElementChild,
    `${composition.api}/layers/${layer.id}?${query}`,
  ];
  if (picture.getAttribute("src") !== url) {
    const margin = shadow ? 2 * page.dataset.shadowMargin * Math.max(layer.width, layer.height) : 0;
    picture.onload = () => {
      picture.style.width = `${100 * (1 + margin / layer.width)}%`;
      picture.style.height = `${100 * (1 + margin / layer.height)}%`;
    };
    picture.src = url;
  }
  picture.style.scale = flip ? "-1 1" : "";
  element.style.zIndex = index;
  position(element, layer);
}

function showLayers() {
  composition.state.layers.forEach(showLayer);
  handles.hidden = !composition.active;
  if (composition.active) position(handles, composition.active);
}

function showCanvas() {
  const { width, height, layers } = composition.state;
  const query = new URLSearchParams({ is: backgroundStamp() });
  document.getElementById("backdrop").src = `${composition.api}/background?${query}`;
  setAspect(frame, width / height);
  for (const [id, element] of elements) {
    if (layers.some((layer) => layer.id === id)) continue;
    element.remove();
    elements.delete(id);
  }
}

export function focusLayer(id) {
  elements.get(id).focus({ preventScroll: true });
}

composition.addEventListener("change", showLayers);
composition.addEventListener("rebuilt", showCanvas);
showCanvas();
