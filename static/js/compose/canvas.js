// Showing the composition: the server draws each layer, and CSS places it.
import { showError } from "../lib/feedback.js";
import { loadPicture, setAspect, showPicture } from "../lib/pictures.js";
import { composition, frame, page } from "./composition.js";

const LEAST_ALPHA = 100; // fainter pixels, such as most of a shadow, do not count as a hit
const probe = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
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

/** Swap in a picture once it has loaded. Resolves to true if it was shown. */
async function replacePicture(picture, url) {
  if (picture.dataset.wanted === url) return false;
  picture.dataset.wanted = url;
  try {
    const loaded = await loadPicture(url);
    if (picture.dataset.wanted !== url) return false;
    showPicture(picture, loaded);
    return true;
  } catch (error) {
    if (picture.isConnected) showError(frame, error);
    return false;
  }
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
  const picture = element.firstElementChild;
  replacePicture(picture, `${composition.api}/layers/${layer.id}?${query}`).then((replaced) => {
    if (!replaced) return;
    const margin = shadow ? 2 * page.dataset.shadowMargin * Math.max(layer.width, layer.height) : 0;
    picture.style.width = `${100 * (1 + margin / layer.width)}%`;
    picture.style.height = `${100 * (1 + margin / layer.height)}%`;
  });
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
  const { width, height, layers, round } = composition.state;
  const query = new URLSearchParams({ is: backgroundStamp(), on: composition.state.canvas });
  replacePicture(document.getElementById("backdrop"), `${composition.api}/background?${query}`);
  setAspect(frame, width / height);
  canvas.classList.toggle("round", round);
  for (const [id, element] of elements) {
    if (layers.some((layer) => layer.id === id)) continue;
    element.remove();
    elements.delete(id);
  }
}

/** How opaque a layer is, from 0 to 255, at a place on the screen. */
function alphaAt({ id, placement }, clientX, clientY) {
  const picture = elements.get(id).firstElementChild;
  if (!picture.naturalWidth) return 0;
  const { x, y, width, height } = picture.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = picture;
  probe.resetTransform();
  probe.clearRect(0, 0, 1, 1);
  probe.translate(x + width / 2 - clientX, y + height / 2 - clientY);
  probe.rotate((placement.rotation * Math.PI) / 180);
  probe.scale(placement.flip ? -1 : 1, 1);
  probe.drawImage(picture, -offsetWidth / 2, -offsetHeight / 2, offsetWidth, offsetHeight);
  return probe.getImageData(0, 0, 1, 1).data[3];
}

/** The front layer that is opaque under the pointer, or else the one whose box contains it. */
export function layerUnder({ clientX, clientY, target }) {
  const frontFirst = [...composition.state.layers].reverse();
  const visible = frontFirst.find((layer) => alphaAt(layer, clientX, clientY) > LEAST_ALPHA);
  return visible?.id ?? target.closest("[data-layer]")?.dataset.layer;
}

export function focusLayer(id) {
  elements.get(id).focus({ preventScroll: true });
}

composition.addEventListener("change", showLayers);
composition.addEventListener("rebuilt", showCanvas);
showCanvas();
