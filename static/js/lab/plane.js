// Painting points in a plane, with the cell of each centre.
import { css, fillCircle, ringedDot, strokePath, theme } from "./canvas.js";
import { drawCenters } from "./centers.js";
import { clusterColours, colourOf, inkOn, PLAIN, spotlight } from "./inks.js";
import { drawLinks, drawNextMerge, labelNextMerge } from "./next-merge.js";
import { focusedCluster, shown } from "./shown.js";
import { letterOf } from "./words.js";

/** The part of a polygon on `own`'s side of the line halfway to `other`. */
function clipped(corners, own, other) {
  const lean = ([x, y]) =>
    (x - own[0]) ** 2 + (y - own[1]) ** 2 - (x - other[0]) ** 2 - (y - other[1]) ** 2;
  if (corners.every((corner) => lean(corner) <= 0)) return corners;
  return corners.flatMap((from, index) => {
    const to = corners[(index + 1) % corners.length];
    const share = lean(from) / (lean(from) - lean(to));
    const crossing = from.map((value, axis) => value + share * (to[axis] - value));
    return [...(lean(from) <= 0 ? [from] : []), ...(share > 0 && share < 1 ? [crossing] : [])];
  });
}

function drawCells({ context, width, height }, frame, places) {
  const colours = clusterColours(shown.data, frame);
  const whole = [
    [0, 0],
    [width, 0],
    [width, height],
    [0, height],
  ];
  places.forEach((own, cluster) => {
    const others = places.filter((other) => other[0] !== own[0] || other[1] !== own[1]);
    const cell = others.reduce((corners, other) => clipped(corners, own, other), whole);
    strokePath(context, [...cell, ...cell.slice(0, 1)], theme["line-strong"]);
    context.globalAlpha = cluster === focusedCluster(frame) ? 0.3 : 0.13;
    context.fillStyle = css(colours[cluster]);
    context.fill();
    context.globalAlpha = 1;
  });
}

const dotRadius = (data, scale) => (letterOf(data, 0) ? 6.5 * scale : Math.max(2, 2.2 * scale));

export function drawDots({ context, width }, data, frame, isLit) {
  const scale = width / data.width;
  const colours = frame?.labels && clusterColours(data, frame);
  const radius = dotRadius(data, scale);
  context.save();
  context.font = `700 ${1.35 * radius}px system-ui, sans-serif`;
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  data.points.forEach(([x, y], point) => {
    const colour = colours ? colourOf(point, frame, colours) : PLAIN;
    context.globalAlpha = !isLit || isLit(point) ? 1 : 0.2;
    fillCircle(context, [x * scale, y * scale], radius, css(colour));
    context.fillStyle = inkOn(colour);
    context.fillText(letterOf(data, point), x * scale, y * scale + 0.5);
  });
  context.restore();
}

/** The bare points, or `frame` with its centres at `centers`. */
export function drawPlane(surface, frame, isOriginal, centers) {
  const { data, focus } = shown;
  const scale = surface.width / data.width;
  const project = (point) => [...point].map((value) => value * scale);
  const method = isOriginal ? null : frame?.method;
  // Only k-means' clusters are the cells of their means.
  if (method === "kmeans") drawCells(surface, frame, centers.map(project));
  if (method === "hac") drawLinks(surface.context, data, frame, project);
  if (method && frame.next)
    drawNextMerge(surface.context, data, frame, project, dotRadius(data, scale));
  drawDots(surface, data, method && frame, spotlight(frame));
  if (method && frame.next)
    labelNextMerge(surface.context, data, frame, project, dotRadius(data, scale));
  if (method && method !== "hac") drawCenters(surface.context, frame, centers, project);
  else if (focus?.place && !letterOf(data, 0))
    ringedDot(surface.context, project(focus.place), 3.5, [0, 0, 0]);
}
