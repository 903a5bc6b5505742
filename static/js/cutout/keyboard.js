// Working on the photo by keyboard, with a cross in place of the pointer.
import { clamp } from "../lib/numbers.js";
import { chosen, frame, size } from "../studio/elements.js";
import { previewAt } from "./click-preview.js";
import { drag, drop } from "./moving.js";
import { showsOtherLayout } from "./result.js";
import { showSketch, useTool } from "./tools.js";
import { pan, placeAt, zoom } from "./viewport.js";

const STEP = 14; // CSS pixels
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.6, "=": 1.6, "-": 0.625 };
const cross = document.getElementById("crosshair");
let point = [size.width >> 1, size.height >> 1];
let corner = null;

function move([across, down]) {
  if (showsOtherLayout()) return drag((across * STEP) / 2, (down * STEP) / 2);
  const step = Math.ceil((STEP * size.width) / frame.getBoundingClientRect().width);
  point = [
    clamp(point[0] + across * step, 0, size.width - 1),
    clamp(point[1] + down * step, 0, size.height - 1),
  ];
  placeAt(cross, point);
  pan(-across * STEP, -down * STEP);
  if (corner) showSketch([corner, point]);
  previewAt(point);
}

function press() {
  if (chosen("tool") === "pan" || showsOtherLayout()) return;
  if (chosen("tool") === "box" && !corner) {
    corner = point;
    return;
  }
  useTool(corner ? [corner, point] : [point]);
  corner = null;
}

frame.addEventListener("keydown", (event) => {
  if (event.target !== frame || event.ctrlKey || event.metaKey || event.altKey) return;
  const { x, y, width, height } = cross.getBoundingClientRect();
  if (event.key in MOVES) move(MOVES[event.key]);
  else if (event.key in ZOOMS) zoom(ZOOMS[event.key], x + width / 2, y + height / 2);
  else if (event.key === "Enter" || event.key === " ") press();
  else return;
  event.preventDefault();
});
// On release, so that a held key is saved once.
frame.addEventListener("keyup", drop);
placeAt(cross, point);
