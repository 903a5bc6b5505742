// Drawing the centres, their trails, and the lines to them from the point in focus.
import { css, ringedDot, strokePath, theme } from "./canvas.js";
import { clusterColours, ownColour } from "./inks.js";
import { focusedCluster, shown } from "./shown.js";

const MOST_NUMBERED = 24;
const REACH = 18;

export function drawMarkers(context, frame, places) {
  const colours = clusterColours(shown.data, frame);
  const numbered = places.length <= MOST_NUMBERED;
  const focused = focusedCluster(frame);
  const draw = (cluster, radius) => {
    const [red, green, blue] = colours[cluster];
    ringedDot(context, places[cluster], radius, colours[cluster]);
    context.fillStyle = 0.3 * red + 0.59 * green + 0.11 * blue > 130 ? "#000" : "#fff";
    if (radius > 4) context.fillText(cluster, places[cluster][0], places[cluster][1] + 0.5);
  };
  for (const cluster of places.keys()) draw(cluster, numbered ? 0.52 * theme.rem : 2.5);
  if (focused !== undefined) draw(focused, 0.8 * theme.rem);
}

/** `project` turns a point into its place on the canvas. */
export function drawCenters(context, frame, centers, project) {
  const places = centers.map(project);
  const colours = clusterColours(shown.data, frame);
  for (const [cluster, place] of frame.trail.length ? places.entries() : []) {
    const past = frame.trail.filter((_, step) => step % 2 === 0);
    const trail = [...past.map((step) => project(step[cluster])), place];
    strokePath(context, trail, theme.text, 3);
    strokePath(context, trail, css(colours[cluster]), 1.5);
  }
  drawDistances(context, frame, places, project);
  drawMarkers(context, frame, places);
}

function drawDistances(context, frame, places, project) {
  const point = shown.data.points[shown.focus?.point];
  if (!point) return;
  const from = project(point);
  const own = focusedCluster(frame);
  places.forEach((place, cluster) => {
    if (cluster === own) strokePath(context, [from, place], theme.accent, 2.5);
    else if (places.length <= MOST_NUMBERED) strokePath(context, [from, place], theme.muted, 0.75);
  });
  ringedDot(context, from, 3.5, shown.data.isPlane ? [0, 0, 0] : ownColour(point));
}

/** Which of `places` is within reach of `place`, if any. */
export function withinReach(places, [x, y], reach = REACH) {
  let found;
  let least = reach;
  places.forEach((place, index) => {
    const gap = Math.hypot(place[0] - x, place[1] - y);
    if (gap < least) [found, least] = [index, gap];
  });
  return found;
}
