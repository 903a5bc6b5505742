// Which colour each cluster and point is painted in, and which points are lit.
import { focusedCluster, shown } from "./shown.js";
import { state } from "./state.js";

const OPAQUE = 255;
const FADED = 75;

export const ownColour = (point) => [0, 1, 2].map((axis) => Math.round(point[axis]));

export function clusterColours(data, frame) {
  if (data.isPlane || state.view === "segments") return data.falseColours;
  return frame.centers.map(ownColour);
}

/** Where this run and another disagree, while its final step is showing. */
export const comparison = () =>
  state.against && shown.frame?.line === "stop" ? shown.difference : null;

/** A test of whether a point is lit, or nothing if all are. */
export function spotlight(frame) {
  const cluster = focusedCluster(frame);
  if (comparison()) return (point) => comparison().differs[point];
  if (cluster === undefined || !frame.labels) return null;
  return (point) => frame.labels[point] === cluster;
}

/** Each point's RGBA as one word. A point with no cluster yet keeps its own colour. */
export function pointInks(data, frame, isLit) {
  const colours = frame?.labels && clusterColours(data, frame);
  const bytes = new Uint8ClampedArray(4 * data.points.length);
  data.points.forEach((own, point) => {
    const colour = colours ? colours[frame.labels[point]] : own;
    for (let axis = 0; axis < 3; axis++) bytes[4 * point + axis] = colour[axis];
    bytes[4 * point + 3] = !isLit || isLit(point) ? OPAQUE : FADED;
  });
  return new Uint32Array(bytes.buffer);
}
