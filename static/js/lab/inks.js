// Which colour each cluster and point is painted in, and which points are lit.
import { focusedCluster, shown } from "./shown.js";
import { state } from "./state.js";

const OPAQUE = 255;
const FADED = 75;

export const PLAIN = [160, 156, 150];

/** Black or white, whichever can be read on this colour. */
export const inkOn = ([red, green, blue]) =>
  0.3 * red + 0.59 * green + 0.11 * blue > 130 ? "#000" : "#fff";

export const ownColour = (point) => shown.data.colours[point] ?? [0, 0, 0];

export function clusterColours(data, frame) {
  if (!data.isPlane && state.view !== "segments") return frame.colours;
  return frame.centers.map((_, cluster) =>
    frame.plain?.[cluster] ? PLAIN : data.falseColours[frame.numbers?.[cluster] ?? cluster],
  );
}

/** A point's colour, from those of the clusters. In a mixture it may lie between two. */
export function colourOf(point, { labels, blend }, colours) {
  const own = colours[labels[point]];
  if (!blend?.doubts[point]) return own;
  const [other, share] = [colours[blend.others[point]], blend.doubts[point] / blend.levels];
  return [0, 1, 2].map((axis) => own[axis] + share * (other[axis] - own[axis]));
}

/** Where this run and another disagree, while its final step is showing. */
export const comparison = () =>
  state.against && shown.frame?.method === "kmeans" && shown.frame.line === "stop"
    ? shown.difference
    : null;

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
  data.colours.forEach((own, point) => {
    const colour = colours ? colourOf(point, frame, colours) : own;
    for (let axis = 0; axis < 3; axis++) bytes[4 * point + axis] = colour[axis];
    bytes[4 * point + 3] = !isLit || isLit(point) ? OPAQUE : FADED;
  });
  return new Uint32Array(bytes.buffer);
}
