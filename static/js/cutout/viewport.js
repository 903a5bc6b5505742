// Zooming and panning the photo. The frame fires "rested" once it has stopped moving.
import { clamp } from "../lib/numbers.js";
import { frame, size, studio } from "../studio/elements.js";

const MOST_ZOOM = 24;
const REST_MS = 200;
const stage = frame.parentElement;
const view = { zoom: 1, x: 0, y: 0 };
let resting;

/** The photo's pixel under a place on the screen, or the nearest one. */
export function photoPoint(clientX, clientY) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  return [
    clamp(Math.floor(((clientX - left) / width) * size.width), 0, size.width - 1),
    clamp(Math.floor(((clientY - top) / height) * size.height), 0, size.height - 1),
  ];
}

export function isOnPhoto(clientX, clientY) {
  const { left, top, right, bottom } = frame.getBoundingClientRect();
  return left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
}

export function placeAt(element, [x, y]) {
  element.style.left = `${(100 * (x + 0.5)) / size.width}%`;
  element.style.top = `${(100 * (y + 0.5)) / size.height}%`;
}

export function pan(across, down) {
  const slack = (inner, outer) => Math.max(0, (inner * view.zoom - outer) / 2);
  const [wide, tall] = [
    slack(frame.offsetWidth, stage.clientWidth),
    slack(frame.offsetHeight, stage.clientHeight),
  ];
  view.x = clamp(view.x + across, -wide, wide);
  view.y = clamp(view.y + down, -tall, tall);
  frame.style.translate = `${view.x}px ${view.y}px`;
  frame.style.setProperty("--zoom", view.zoom);
  clearTimeout(resting);
  resting = setTimeout(() => frame.dispatchEvent(new Event("rested")), REST_MS);
}

/** Zoom by `factor` around a point on the screen, which is the middle by default. */
export function zoom(factor, clientX, clientY) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  const [middleX, middleY] = [left + width / 2, top + height / 2];
  const before = view.zoom;
  view.zoom = clamp(before * factor, 1, MOST_ZOOM);
  const growth = 1 - view.zoom / before;
  pan(
    ((clientX ?? middleX) - middleX - view.x) * growth,
    ((clientY ?? middleY) - middleY - view.y) * growth,
  );
}

/** The corners of the part of the photo that is in sight. */
export function cornersInView() {
  const { left, top, right, bottom } = stage.getBoundingClientRect();
  return [photoPoint(left, top), photoPoint(right, bottom)];
}

export const zoomFactor = () => view.zoom;

stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), event.clientX, event.clientY);
});
studio.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-zoom]");
  if (button) zoom(Number(button.dataset.zoom));
});
addEventListener("resize", () => pan(0, 0));
frame.addEventListener("side-changed", () => pan(0, 0));
