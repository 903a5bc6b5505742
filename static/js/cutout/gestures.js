// Mouse, pen and touch input on and around the photo. One pointer draws or moves, and two zoom.
import { chosen, frame, studio } from "../studio/elements.js";
import { markerAt } from "./markers.js";
import { drag, drop } from "./moving.js";
import { showsOtherLayout } from "./result.js";
import { clearSketch, isBrush, showSketch, useTool } from "./tools.js";
import { isOnPhoto, pan, photoPoint, zoom } from "./viewport.js";

// A press that wanders less than this many CSS pixels is still a click.
const CLICK_SLOP = 6;
const DOUBLE_TAP = { slop: 24, ms: 400 };
const stage = frame.parentElement;
const pointers = new Map();
let path = null;
let moves = false;
let lastTap = null;

const placeOf = ({ clientX, clientY, timeStamp }) => ({ x: clientX, y: clientY, timeStamp });
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** A box may start beside the photo. A stroke begins where it meets the photo. */
function extendPath({ x, y }) {
  if (!path.length && !isOnPhoto(x, y) && chosen("tool") !== "box") return;
  path.push(photoPoint(x, y));
  showSketch(path);
}

/** Ignore the second tap of a double tap. It would hit the first tap's marker and undo it. */
function tap(place) {
  const isSecond =
    lastTap &&
    apart(lastTap, place) < DOUBLE_TAP.slop &&
    place.timeStamp - lastTap.timeStamp < DOUBLE_TAP.ms;
  const marker = markerAt(place.x, place.y);
  lastTap = place;
  if (!isSecond && !marker && isOnPhoto(place.x, place.y)) return useTool(path);
  clearSketch();
  if (!isSecond && marker) marker.click();
}

stage.addEventListener("pointerdown", (event) => {
  if (event.target.closest(".error") || event.button === 2) return;
  stage.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, placeOf(event));
  const draws = pointers.size === 1 && event.button === 0 && chosen("tool") !== "pan";
  moves = draws && showsOtherLayout();
  path = draws && !moves ? [] : null;
  if (path) extendPath(placeOf(event));
  else clearSketch();
});

stage.addEventListener("pointermove", (event) => {
  const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
  if (
    !before ||
    ((path?.length === 1 || (moves && !frame.matches(".moving"))) &&
      apart(before, now) < CLICK_SLOP)
  )
    return;
  const other = [...pointers.values()].find((place) => place !== before);
  pointers.set(event.pointerId, now);
  if (path) return extendPath(now);
  if (moves) return drag(now.x - before.x, now.y - before.y);
  if (other) {
    const growth = apart(now, other) / (apart(before, other) || 1);
    zoom(growth, (before.x + other.x) / 2, (before.y + other.y) / 2);
  }
  pan((now.x - before.x) / pointers.size, (now.y - before.y) / pointers.size);
});

for (const ending of ["pointerup", "pointercancel"]) {
  stage.addEventListener(ending, ({ pointerId }) => {
    const place = pointers.get(pointerId);
    if (!pointers.delete(pointerId)) return;
    drop();
    if (!path?.length || ending === "pointercancel") clearSketch();
    else if (path.length === 1 && !isBrush()) tap(place);
    else useTool(path);
    path = null;
  });
}
studio.addEventListener("change", () => {
  lastTap = null;
});
