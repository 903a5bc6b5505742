// Saying what the current step did, and marking its line of the algorithm.
import { placedCenters } from "./editing.js";
import { comparison } from "./inks.js";
import { shown, whenChanged } from "./shown.js";
import { state } from "./state.js";
import { counted, inertiaInWords, initTitle, memberNoun, percent } from "./words.js";

const element = (id) => document.getElementById(id);

function describeStep({ data, frame }) {
  if (!frame) return ["No points yet.", "Click or drag in the plane."];
  const members = (count) => counted(count, memberNoun(data));
  const k = frame.centers.length;
  const iterations = counted(frame.iterations ?? 0, "iteration");
  switch (frame.line) {
    case "initialise":
      return ["Initialise.", `${counted(k, "centre")} placed.`];
    case "assign":
      return ["Assign.", `${members(frame.moved)} ${frame.step > 1 ? "re" : ""}assigned.`];
    case "update":
      return ["Update.", `The centres move (iteration ${frame.iterations}).`];
    case "stop":
      return frame.moved
        ? ["Stopped", `at the limit of ${iterations}.`]
        : ["Converged.", `${members(0)} reassigned.`];
    default:
      return [counted(k, "cluster"), `after ${counted(data.count - k, "merge")}.`];
  }
}

function resultTitle({ data }) {
  if (comparison()) return `${percent(comparison().share)} differ`;
  if (state.method === "hac") return "HAC";
  return data.isPlane ? "Clusters" : "Quantised";
}

/** The options are folded away, so the caption names those that are not the usual ones. */
function chosenOptions({ axes }) {
  const start = state.method === "kmeans" && state.init !== "random" && initTitle(state.init);
  return [start, axes > 3 && "with position"].filter(Boolean);
}

function describeResult({ data, frame, timeline }) {
  if (comparison()) return `from seed ${state.against.split(".")[1]}`;
  if (frame && state.method === "hac") {
    return [inertiaInWords(timeline.inertia[frame.step]), ...chosenOptions(data)].join(", ");
  }
  if (frame && state.init === "own") {
    const next = placedCenters().length % frame.centers.length;
    return `Click to place centre ${next}, or drag one${data.isPlane ? "" : " in the cube"}`;
  }
  if (state.input === "drawn") return "Click or drag to draw points";
  const fewer = frame.centers.length < state.k ? `; only ${frame.centers.length} differ` : "";
  const note = [`k = ${state.k}${fewer}`, `seed ${state.seed}`, ...chosenOptions(data)].join(", ");
  return data.isPlane ? `${note}. Drag a centre` : note;
}

function narrate() {
  const { frame, timeline, playing } = shown;
  const status = element("status");
  // A screen reader could not keep up with playing.
  status.ariaLive = playing ? "off" : "polite";
  [status.firstChild.textContent, status.lastChild.textContent] = describeStep(shown);
  const inertia = frame && timeline.inertia[frame.step];
  element("inertia").textContent = inertia === null ? "No J yet" : inertiaInWords(inertia);
  element("step-count").textContent = frame ? `step ${frame.step} of ${timeline.last}` : "";
  element("result-title").textContent = resultTitle(shown);
  element("result-note").textContent = describeResult(shown);
  element("stop-comparing").hidden = !comparison();
  element("rival-note").textContent = shown.rival
    ? `${inertiaInWords(shown.rival.inertia.at(-1))}, seed ${state.seed}`
    : "";
  for (const line of document.querySelectorAll("[data-line]")) {
    line.ariaCurrent = line.dataset.line === frame?.line ? "step" : null;
  }
}

export function narrateSteps() {
  whenChanged(
    () => [shown.data, shown.frame, shown.playing, shown.rival, comparison(), shown.stale],
    () => shown.stale || narrate(),
  );
}
