// The frames of a k-means run.

import { accumulated, stepsOf } from "./packets.js";
import { counted, inertiaInWords, memberNoun } from "./words.js";

export function kMeansSteps(data, { k, inertia, moved, ...arrays }) {
  const last = inertia.length;
  const assignments = accumulated(arrays.changes, data.points.length);
  const path = stepsOf(arrays.centers, last + 1, data.axes);
  const colours = stepsOf(arrays.colours, last + 1, 3);

  function describe(step) {
    const changed = moved[(step - 1) >> 1];
    const members = step && counted(changed, memberNoun(data));
    if (!step) return ["initialise", "Initialise.", `${counted(k, "centre")} placed.`];
    if (step < last && step % 2)
      return ["assign", "Assign.", `${members} ${step > 1 ? "re" : ""}assigned.`];
    if (step < last) return ["update", "Update.", `The centres move (iteration ${step >> 1}).`];
    if (changed) return ["stop", "Stopped", `at the limit of ${counted(step >> 1, "iteration")}.`];
    return ["stop", "Converged.", `${members} reassigned.`];
  }

  function frame(step) {
    const [line, ...words] = describe(step);
    return {
      method: "kmeans",
      step,
      line,
      words,
      centers: path[step],
      colours: colours[step],
      trail: path.slice(0, step).filter((_, earlier) => earlier % 2 === 0),
      labels: assignments[(step - 1) >> 1],
      iterations: step >> 1,
    };
  }

  const chart = {
    title: "Total error",
    values: [null, ...inertia],
    inWords: (value) => (value === null ? "No J yet" : inertiaInWords(value)),
  };
  return { last, frame, chart, loss: inertia.at(-1) };
}
