// The dendrogram: each merge at its true distance, and a cut that can be dragged.

import { clamp } from "../lib/numbers.js";
import { css, freshContext, rimmedText, strokePath, theme, watchSize } from "./canvas.js";
import { element, isOffline } from "./config.js";
import { listenForGestures } from "./gestures.js";
import { clusterColours, inkOn } from "./inks.js";
import { pause, seek } from "./player.js";
import { focusedCluster, shown, whenChanged } from "./shown.js";
import { change, rivalMethod, state } from "./state.js";
import { letterOf, measured } from "./words.js";

const canvas = element("tree");

/** Round values from 0 to past `top`. */
function ticksUpTo(top) {
  const power = 10 ** Math.floor(Math.log10(top / 4));
  const step = [1, 2, 5, 10].find((digit) => digit * power >= top / 5) * power;
  return Array.from({ length: Math.floor(top / step) + 2 }, (_, index) => index * step);
}

function layOut(width, height) {
  const { heights, order } = shown.timeline.tree;
  const ticks = ticksUpTo(Math.max(...heights) || 1);
  const [left, top, bottom] = [4.6 * theme.rem, 0.8 * theme.rem, height - 1.9 * theme.rem];
  const gap = (width - left - 0.5 * theme.rem) / order.length;
  const y = (distance) => bottom - (distance / ticks.at(-1)) * (bottom - top);
  // Under centroid linkage a merge can be lower than the one before, but a cut must pass them all.
  const levels = [0];
  for (const height of heights.slice(1).reverse()) levels.push(Math.max(height, levels.at(-1)));
  return { ticks, left, top, bottom, gap, y, levels: [...levels, ticks.at(-1)].map(y) };
}

function drawAxis({ context, width }, { ticks, left, top, bottom, y }) {
  context.fillStyle = theme.muted;
  for (const tick of ticks) {
    strokePath(
      context,
      [
        [left, y(tick)],
        [width, y(tick)],
      ],
      theme.line,
    );
    context.textAlign = "right";
    context.fillText(measured(tick), left - 6, y(tick));
  }
  context.textAlign = "center";
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText("Merge distance", -(top + bottom) / 2, 0.7 * theme.rem, bottom - top);
  context.restore();
}

function drawBranches({ context }, { left, gap, y }) {
  const { parents, heights, order } = shown.timeline.tree;
  const k = shown.frame.centers.length;
  const tops = [];
  order.forEach((leaf, place) => {
    tops[leaf] = [left + (place + 0.5) * gap, y(0)];
  });
  for (let lost = parents.length - 1; lost > 0; lost--) {
    const [one, other, level] = [tops[lost], tops[parents[lost]], y(heights[lost])];
    const isNext = lost === k - 1 && !shown.playing;
    const colour = lost >= k ? theme.text : isNext ? theme.accent : theme["line-strong"];
    context.setLineDash(lost >= k ? [] : [4, 4]);
    if (lost >= k || !shown.playing) {
      strokePath(
        context,
        [one, [one[0], level], [other[0], level], other],
        colour,
        gap > 8 ? 2 : 1,
      );
    }
    tops[parents[lost]] = [(one[0] + other[0]) / 2, level];
  }
  context.setLineDash([]);
}

function drawLeaves({ context }, { left, bottom, gap }) {
  const { data, frame, timeline } = shown;
  const [colours, focused] = [clusterColours(data, frame), focusedCluster()];
  timeline.tree.order.forEach((leaf, place) => {
    const cluster = frame.owners[leaf];
    const letter = letterOf(data, timeline.tree.leaves.indexOf(leaf));
    const [x, inset] = [left + place * gap, letter ? 1 : -0.3];
    context.globalAlpha = focused === undefined || cluster === focused ? 1 : 0.15;
    context.fillStyle = css(colours[cluster]);
    context.fillRect(x + inset, bottom + 2, gap - 2 * inset, 1.4 * theme.rem);
    context.fillStyle = inkOn(colours[cluster]);
    context.fillText(letter, x + gap / 2, bottom + 2 + 0.75 * theme.rem);
  });
  context.globalAlpha = 1;
}

function paint() {
  const surface = freshContext(canvas);
  if (!surface || !shown.timeline?.tree) return;
  const { context, width, height } = surface;
  const { step, centers } = shown.frame;
  const layout = layOut(width, height);
  for (const draw of [drawAxis, drawBranches, drawLeaves]) draw(surface, layout);
  const cut = (layout.levels[step] + layout.levels[step + 1]) / 2;
  strokePath(
    context,
    [
      [layout.left, cut],
      [width, cut],
    ],
    theme.accent,
    2,
  );
  context.textAlign = "left";
  rimmedText(
    context,
    `↕ k = ${centers.length}`,
    [layout.left + 4, cut - 0.6 * theme.rem],
    theme.accent,
  );
  canvas.ariaValueNow = centers.length;
  canvas.ariaValueMax = shown.timeline.last + 1;
}

function cutInto(wanted) {
  const { last } = shown.timeline;
  const k = clamp(wanted, 1, last + 1);
  // A saved lesson holds the other method's result for only a few values of k.
  if (isOffline && rivalMethod()) return seek(last + 1 - k);
  pause();
  if (k !== state.k || state.clusters) change({ k }, "k");
}

function cutAt([, y]) {
  if (!shown.timeline?.tree) return;
  const { levels } = layOut(canvas.clientWidth, canvas.clientHeight);
  cutInto(1 + levels.slice(1, -1).filter((level) => level < y).length);
}

export function addTree() {
  watchSize(canvas);
  listenForGestures(canvas, {
    point: () => {},
    click: cutAt,
    drag: () => ({ move: cutAt }),
    arrow: ([x, y]) => cutInto(shown.frame.centers.length + x + y),
  });
  whenChanged(() => [shown.frame, shown.focus, shown.playing, shown.layout, state.view], paint);
}
