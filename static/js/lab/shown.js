// What the views show, and repainting those that it affects once a frame.
import { onChange } from "./state.js";

export const shown = {
  data: null,
  timeline: null,
  frame: null,
  centers: [], // the frame's, or on their way there
  rival: null, // the last frame of the method beside this one
  rivalStale: false,
  difference: null,
  focus: null, // what is pointed at: { cluster }, or { point, place }
  stale: true, // the settings have moved on, and their result is awaited
  playing: false,
  presenting: false,
  layout: 0, // counts changes of size and theme
};

const painters = [];
let scheduled = false;

/** This comes by itself before the next frame. */
export function paint() {
  scheduled = false;
  if (!shown.data) return;
  for (const painter of painters) {
    const inputs = painter.inputs();
    if (painter.painted?.every((input, index) => input === inputs[index])) continue;
    painter.painted = inputs;
    painter.paint();
  }
}

export function show(changes) {
  Object.assign(shown, changes);
  if (!scheduled) requestAnimationFrame(paint);
  scheduled = true;
}

/** Call `paint` in each frame in which any of the values that `inputs` lists has changed. */
export const whenChanged = (inputs, paint) => painters.push({ inputs, paint });

/** Whether a result is showing, and is that of the current settings. */
export const isReady = () => !shown.stale && shown.timeline !== null;

/** The cluster that is pointed at, if any. */
export function focusedCluster(frame = shown.frame) {
  const { cluster, point } = shown.focus ?? {};
  if (point !== undefined) return frame?.labels?.[point];
  return cluster < frame?.centers.length ? cluster : undefined;
}

onChange(() => show());
