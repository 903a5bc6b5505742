// The contest for the lowest J: entering one's own start, and the spread of the class's results.

import { runTask } from "../lib/feedback.js";
import { requestJson } from "../lib/http.js";
import { element, fromTemplate } from "./config.js";
import { setUp } from "./controls.js";
import { written } from "./editing.js";
import { currentPart } from "./guide.js";
import { partName } from "./question.js";
import { isReady, shown } from "./shown.js";
import { onChange, settingsOf, sourceQuery, state } from "./state.js";
import { counted, inertiaInWords } from "./words.js";

const [box, dots, summary] = ["contest", "contest-dots", "contest-summary"].map(element);
const ownBest = new Map();
let entriesByPart = {};
let drawn;

export const partUrl = () => `/api/live/lessons/${state.lesson}/parts/${state.part}`;

function newDot({ name, inertia, centers, seed }, place, least, most) {
  const dot = fromTemplate("entry-template");
  dot.ariaLabel = dot.title = `${name}: ${inertiaInWords(inertia)}`;
  dot.dataset.set = new URLSearchParams({ init: "own", centers, seed });
  dot.style.left = `${(100 * (inertia - least)) / (most - least || 1)}%`;
  dot.style.top = `${(place * 37) % 60}%`;
  return dot;
}

function showContest() {
  box.hidden = !(state.contest && currentPart());
  if (box.hidden) return;
  const entries = entriesByPart[partName()] ?? [];
  const [best, worst, own] = [entries[0], entries.at(-1), ownBest.get(partName())];
  const minima = new Set(entries.map(({ inertia }) => inertia.toPrecision(6))).size;
  summary.textContent = best
    ? `${best.name} leads with ${inertiaInWords(best.inertia)}. ${counted(entries.length, "start")} ` +
      `ended in ${minima} local ${minima > 1 ? "minima" : "minimum"}, up to ${inertiaInWords(worst.inertia)}.`
    : own
      ? `Your best is ${inertiaInWords(own.inertia)}.`
      : "";
  dots.hidden = !best;
  if (drawn === JSON.stringify(entries)) return;
  drawn = JSON.stringify(entries);
  dots.replaceChildren(
    ...entries.map((one, place) => newDot(one, place, best.inertia, worst.inertia)),
  );
}

function enter() {
  runTask("Entering", box, async (signal) => {
    const part = settingsOf(currentPart().query);
    if (sourceQuery(part) !== sourceQuery() || part.k !== state.k || state.method !== "kmeans") {
      throw new Error(
        "The contest is k-means with this part’s own data and k. Open the part again.",
      );
    }
    if (!isReady()) return;
    const [name, centers] = [partName(), written(shown.timeline.frame(0).centers)];
    const json = { centers, seed: state.seed };
    ownBest.set(name, await requestJson(`${partUrl()}/entry`, { method: "PUT", json, signal }));
    setUp({ init: "own", centers });
  });
}

export function showEntries(all) {
  entriesByPart = all;
  showContest();
}

export function addContest() {
  onChange(showContest);
  element("enter-contest").addEventListener("click", enter);
}
