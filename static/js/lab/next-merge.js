// HAC in the plane: the merges so far, and the pair that is next with the distance that counts.

import { rimmedText, strokeCircle, strokePath, theme } from "./canvas.js";
import { measured } from "./words.js";

const MOST_LINES = 150;

/** The lines, each between two points of the plane, whose length the linkage measures. */
function measuredLines({ points }, { next, centers }) {
  const { linkage, sides, members, pair } = next;
  if (linkage === "single") return [[points[pair[0]], points[pair[1]]]];
  if (linkage === "complete") return [[points[pair[2]], points[pair[3]]]];
  if (linkage !== "average") return [sides.map((side) => centers[side])];
  const all = members[0].flatMap((one) => members[1].map((other) => [points[one], points[other]]));
  // A prime step, so that the sample does not keep to a few of the points.
  const step = all.length > MOST_LINES ? 151 : 1;
  return all.slice(0, MOST_LINES).map((_, index) => all[(index * step) % all.length]);
}

/** Each earlier merge, as a line between the two clusters' nearest points. */
export function drawLinks(context, { points }, frame, project) {
  for (const [one, other] of frame.links ?? []) {
    strokePath(context, [points[one], points[other]].map(project), theme["line-strong"]);
  }
}

export function drawNextMerge(context, data, frame, project, dotRadius) {
  const { linkage, members } = frame.next;
  const lines = measuredLines(data, frame).map((line) => line.map(project));
  context.globalAlpha = lines.length > 12 ? 0.3 : 1;
  for (const line of lines) strokePath(context, line, theme.accent, lines.length > 1 ? 1 : 3);
  context.globalAlpha = 1;
  const endsOnPoints = ["single", "complete", "average"].includes(linkage);
  for (const end of endsOnPoints ? [] : lines[0]) strokeCircle(context, end, 4, theme.accent, 2);
  for (const point of members.flat().length <= 24 ? members.flat() : []) {
    strokeCircle(context, project(data.points[point]), dotRadius + 2, theme.accent, 2);
  }
}

export function labelNextMerge(context, data, frame, project, dotRadius) {
  const { linkage, height } = frame.next;
  const ends = measuredLines(data, frame).flat().map(project);
  const [x, y] = [0, 1].map((axis) => ends.reduce((sum, end) => sum + end[axis], 0) / ends.length);
  const note = { average: "mean ", ward: "Ward " }[linkage] ?? "";
  context.font = `700 ${theme.rem}px system-ui, sans-serif`;
  const isShort = Math.hypot(x - ends[0][0], y - ends[0][1]) < 3 * theme.rem;
  const above = isShort ? dotRadius + 1.2 * theme.rem : 0;
  rimmedText(context, note + measured(height), [x, Math.max(y - above, theme.rem)], theme.accent);
}
