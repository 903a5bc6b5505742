// Drawing the centres, their trails, and the lines to them from the point in focus.
import { css, ringedDot, strokePath, theme } from "./canvas.js";
import { clusterColours, inkOn, ownColour } from "./inks.js";
import { drawEllipses, drawWindows } from "./shapes.js";
import { focusedCluster, shown } from "./shown.js";

const MOST_NUMBERED = 24;
const REACH = 18;

/** For each place, the nearest one that leaves room for a disc beside those before it. */
function spreadOut(places, gap) {
  const taken = [];
  for (const [x, y] of places) {
    const around = [0, 1.2, 2.2, 3.2].flatMap((ring) =>
      [0, 4, 1, 5, 7, 3, 2, 6].map((eighth) => {
        const angle = (eighth * Math.PI) / 4;
        return [x + ring * gap * Math.cos(angle), y + ring * gap * Math.sin(angle)];
      }),
    );
    taken.push(around.find((place) => withinReach(taken, place, gap) === undefined) ?? [x, y]);
  }
  return taken;
}

/** A centre that would be covered gets a dot, with its number beside it on a line. */
export function drawMarkers(context, frame, places) {
  const colours = clusterColours(shown.data, frame);
  const focused = focusedCluster(frame);
  const radius = (places.length > 8 ? 0.45 : 0.52) * theme.rem;
  const draw = (cluster, [x, y], size) => {
    ringedDot(context, [x, y], size, colours[cluster]);
    context.fillStyle = inkOn(colours[cluster]);
    if (size > 4) context.fillText(frame.numbers?.[cluster] ?? cluster, x, y + 0.5, 1.9 * size);
  };
  const discs = places.length <= MOST_NUMBERED ? spreadOut(places, 2 * radius + 4) : [];
  places.forEach((place, cluster) => {
    if (discs.length) strokePath(context, [place, discs[cluster]], theme.text);
    draw(cluster, place, discs.length ? 1.5 : 2.5);
  });
  for (const [cluster, place] of discs.entries()) draw(cluster, place, radius);
  if (focused !== undefined) draw(focused, places[focused], 0.8 * theme.rem);
}

/** `project` turns a point into its place on the canvas. */
export function drawCenters(context, frame, centers, project) {
  const places = centers.map(project);
  const colours = clusterColours(shown.data, frame);
  if (frame.climb) drawWindows(context, frame, project);
  if (frame.covariances) drawEllipses(context, frame, centers, project, colours);
  for (const [cluster, place] of frame.trail.length ? places.entries() : []) {
    const trail = [...frame.trail.map((step) => project(step[cluster])), place];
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
  ringedDot(context, from, 3.5, ownColour(shown.focus.point));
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
