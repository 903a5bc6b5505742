// Applying the chosen tool to a path over the photo, and showing the path while it is drawn.
import { clamp } from "../lib/numbers.js";
import { chosen, frame, size, studio } from "../studio/elements.js";
import { selection } from "../studio/selection.js";
import { clickFields, isLearned } from "./model.js";
import { showsOtherLayout, showsResult } from "./result.js";
import { cornersInView, zoomFactor } from "./viewport.js";

const HINTS = {
  smart: [
    "The bright part is kept. Click or scribble to add more.",
    "The dark part is removed. Click or scribble for more.",
  ],
  learned: ["Click a thing to keep it.", "Click a thing to remove it."],
  result: ["Anything missing? Click it under Before.", "Click a thing to remove it."],
  refine: ["Paint over hair or fur to show its detail.", "Paint to put the usual edge back."],
  box: ["Drag a box round a thing to keep it.", "Drag a box to remove all that is in it."],
  brush: ["Paint exactly what to keep.", "Paint exactly what to remove."],
  pan: ["Drag to move the zoomed photo.", "Drag to move the zoomed photo."],
};
const MOVING_HINT = "Drag to move it. Correct it under Before.";
const MOST_POINTS = 2000;
const CLOSE_ZOOM = 2; // from this zoom on, a click makes only a small correction
const sketch = document.querySelector("#sketch path");

/** From CSS pixels to the photo's. */
const inPhoto = (length) => (length * size.width) / frame.getBoundingClientRect().width;
const brushRadius = () => {
  const radius = inPhoto(document.getElementById("brush-size").valueAsNumber);
  return clamp(Math.round(radius), 1, 2000);
};

export const isBrush = () => ["brush", "refine"].includes(chosen("tool"));

export function smartClick(points) {
  const click = { action: "click", points, keep: chosen("polarity") === "keep", ...clickFields() };
  const isClose = zoomFactor() >= CLOSE_ZOOM && (click.extent ?? "auto") === "auto";
  return isClose ? { ...click, view: cornersInView() } : click;
}

export function showSketch(points) {
  const tool = chosen("tool");
  const [[left, top], [right, bottom]] = [points[0], points.at(-1)];
  const box = `M${left} ${top}H${right}V${bottom}H${left}Z`;
  sketch.setAttribute("d", tool === "box" ? box : `M${points[0]}L${points.join(" ")}`);
  sketch.setAttribute(
    "stroke-width",
    isBrush() ? 2 * brushRadius() : inPhoto(tool === "box" ? 3 : 8),
  );
}

export function clearSketch() {
  sketch.removeAttribute("d");
}

export function useTool(path) {
  const keep = chosen("polarity") === "keep";
  const every = Math.ceil(path.length / MOST_POINTS);
  const points = path.filter((_, index) => index % every === 0);
  const tool = chosen("tool");
  if (isBrush()) {
    if (tool === "refine") studio.querySelector('[name="edges"][value="soft"]').click();
    selection.apply({ action: tool, points, radius: brushRadius(), keep });
  } else if (tool === "box" && path.length > 1) {
    selection.apply({ action: "box", points: [path[0], path.at(-1)], keep });
  } else {
    selection.apply(smartClick(points));
  }
}

function situation() {
  if (chosen("tool") !== "smart") return chosen("tool");
  if (showsResult()) return "result";
  return isLearned() ? "learned" : "smart";
}

function explain() {
  const hint = HINTS[situation()][chosen("polarity") === "keep" ? 0 : 1];
  document.getElementById("tool-hint").textContent = showsOtherLayout() ? MOVING_HINT : hint;
}

// Closing More tools hides the chosen tool, so return to the default one.
document.getElementById("more-tools").addEventListener("toggle", ({ target }) => {
  if (!target.open) studio.querySelector('[name="tool"][value="smart"]').click();
});
studio.addEventListener("change", explain);
frame.addEventListener("side-changed", explain);
document.addEventListener("htmx:after:swap", explain);
selection.addEventListener("saved", clearSketch);
explain();
