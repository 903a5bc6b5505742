// The frames of mean shift: the windows climb, their modes are merged, and the points join them.

import { rowsOf, stepsOf } from "./packets.js";
import { counted, memberNoun } from "./words.js";

export function climbSteps(data, { moving, windows, radius, labels, ...arrays }) {
  const path = stepsOf(arrays.paths, moving.length, data.axes);
  const modes = { centers: rowsOf(arrays.centers, data.axes), colours: rowsOf(arrays.colours, 3) };
  const last = path.length + 1;
  const found = counted(modes.centers.length, "mode");
  const drawn = moving[0] < windows ? `; ${moving[0]} are drawn` : "";

  function describe(step) {
    if (!step) return ["windows", "Start.", `${counted(windows, "window")} placed${drawn}.`];
    if (step < path.length) return ["shift", "Shift.", `${counted(moving[step], "window")} moved.`];
    if (step < last) return ["modes", "Merge.", `The windows found ${found}.`];
    return ["join", `${found}.`, `Each ${memberNoun(data)} joins the nearest.`];
  }

  function frame(step) {
    const [line, ...words] = describe(step);
    const common = { method: "mean_shift", step, line, words, trail: [], radius };
    if (step < path.length)
      return { ...common, centers: [], colours: [], climb: path.slice(0, step + 1) };
    return { ...common, ...modes, labels: step === last ? labels : undefined };
  }

  const chart = { title: "Windows still moving", values: [...moving, 0, 0], inWords: String };
  // The last, tiny shifts are played several at a time.
  const next = (step) =>
    step < path.length - 1 ? Math.min(step + 1 + (step >> 4), path.length - 1) : step + 1;
  return { last, frame, chart, next };
}
