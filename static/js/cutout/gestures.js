// Mouse, pen and fingers on the photo: one pointer draws, two pinch.
import { chosen, frame } from "../studio/elements.js";
import { clearSketch, showSketch, useTool } from "./tools.js";
import { pan, photoPoint, zoom } from "./viewport.js";

// A press that wanders less than this many CSS pixels is still a click.
const CLICK_SLOP = 6;
const pointers = new Map();
let path = null;

const placeOf = ({ clientX, clientY }) => ({ x: clientX, y: clientY });
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

frame.addEventListener("pointerdown", (event) => {
  if (event.target.closest(".marker") || event.button === 2) return;
  frame.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, placeOf(event));
  const draws = pointers.size === 1 && event.button === 0 && chosen("tool") !== "pan";
  path = draws ? [photoPoint(event.clientX, event.clientY)] : null;
  if (path) showSketch(path);
  else clearSketch();
});

frame.addEventListener("pointermove", (event) => {
  const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
  if (!before || (path?.length === 1 && apart(before, now) < CLICK_SLOP)) return;
  const other = [...pointers.values()].find((place) => place !== before);
  pointers.set(event.pointerId, now);
  if (path) {
    path.push(photoPoint(now.x, now.y));
    showSketch(path);
    return;
  }
  if (other) {
    const growth = apart(now, other) / (apart(before, other) || 1);
    zoom(growth, (before.x + other.x) / 2, (before.y + other.y) / 2);
  }
  pan((now.x - before.x) / pointers.size, (now.y - before.y) / pointers.size);
});

for (const ending of ["pointerup", "pointercancel"]) {
  frame.addEventListener(ending, ({ pointerId }) => {
    if (!pointers.delete(pointerId)) return;
    if (path && ending === "pointerup") useTool(path);
    else clearSketch();
    path = null;
  });
}
