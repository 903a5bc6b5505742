// Saying what the current step did, and marking its line of the algorithm.

import { element } from "./config.js";
import { mayDraw, mayEditCenters, placedCenters } from "./editing.js";
import { comparison } from "./inks.js";
import { shown, whenChanged } from "./shown.js";
import { hasSeed, rivalMethod, state } from "./state.js";
import { counted, percent, titleOf } from "./words.js";

function resultTitle({ data }) {
  if (comparison()) return `${percent(comparison().share)} differ`;
  if (state.method !== "kmeans" || rivalMethod()) return titleOf(state.method);
  return data.isPlane ? "Clusters" : "Quantised";
}

/** The options are folded away, so the caption names those that are not the usual ones. */
function describeSettings(method, { data }, k) {
  const fewer = k < state.k ? `, not ${state.k}` : "";
  const own = {
    hac: [`${titleOf(state.linkage)} linkage`],
    mean_shift: [`bandwidth ${state.bandwidth}`, k && counted(k, "mode")],
  }[method] ?? [`k = ${k}${fewer}`, state.init !== "elbow" && `seed ${state.seed}`];
  const start = hasSeed(method) && state.init !== "random" && titleOf(state.init).toLowerCase();
  const position = data.axes > 3 && `with position${state.weight === 1 ? "" : ` ×${state.weight}`}`;
  return [...own, start, data.space === "lab" && "Lab", position].filter(Boolean).join(", ");
}

function describeResult({ data, frame }) {
  if (comparison()) return `from seed ${state.against.split(".")[1]}`;
  if (mayEditCenters() && state.init === "own") {
    const next = placedCenters().length % frame.centers.length;
    return `Click to place centre ${next}, or drag one${data.isPlane ? "" : " in the cube"}`;
  }
  if (mayDraw()) return "Click or drag to draw points";
  const note = frame ? describeSettings(state.method, shown, frame.centers.length) : "";
  return data.isPlane && mayEditCenters() ? `${note}. Drag a centre` : note;
}

function narrate() {
  const { frame, timeline, playing, rival } = shown;
  const status = element("status");
  // A screen reader could not keep up with playing.
  status.ariaLive = playing ? "off" : "polite";
  const words = frame?.words ?? ["No points yet.", "Click or drag in the plane."];
  [status.firstChild.textContent, status.lastChild.textContent] = words;

  const chart = timeline?.chart;
  const texts = {
    measure: chart?.title,
    inertia: chart?.inWords(chart.values[frame.step]),
    "step-count": frame && `step ${frame.step} of ${timeline.last}`,
    "result-title": resultTitle(shown),
    "result-note": describeResult(shown),
    "rival-title": rival && titleOf(rival.method),
    "rival-note": rival && describeSettings(rival.method, shown, rival.centers.length),
    "cube-title": shown.data.space === "lab" ? "Lab space" : "Colour cube",
  };
  for (const [id, text] of Object.entries(texts)) element(id).textContent = text ?? "";
  element("chart").ariaLabel = `${chart?.title ?? "Nothing"}, against the step`;
  element("stop-comparing").hidden = !comparison();
  for (const line of document.querySelectorAll("[data-line]")) {
    line.ariaCurrent = line.dataset.line === frame?.line ? "step" : null;
  }
}

export function narrateSteps() {
  whenChanged(
    () => [
      shown.data,
      shown.frame,
      shown.playing,
      shown.rival,
      comparison(),
      shown.stale,
      state.beside,
    ],
    () => shown.stale || narrate(),
  );
}
