// The runs so far on this data and k, newest first, with the best marked.
import { css } from "./canvas.js";
import { isOffline } from "./config.js";
import { clusterColours } from "./inks.js";
import { loader } from "./loader.js";
import { isReady, shown } from "./shown.js";
import { adjust, hasSeed, onChange, state } from "./state.js";
import { paintThumbnail } from "./thumbnail.js";
import { fetchTimeline, timelinePath } from "./timelines.js";
import { counted, percent, titleOf } from "./words.js";

const MOST_RUNS = 12;
const MOST_CHARACTERS = 6000;
const list = document.getElementById("runs");
const template = document.getElementById("run-template").content.firstElementChild;
let cards = new Map();

const nameOf = ({ init, seed, centers }) => [init, seed, ...(centers ? [centers] : [])].join(".");
const lossOf = (run) => run.timeline.loss;

function startOf(name) {
  const [init, seed, centers = ""] = name.split(".");
  return { init, seed: Number(seed), centers };
}

/** The earlier runs and this one. While centres are being placed, each try replaces the last. */
function runNames() {
  const current = nameOf(state);
  const names = state.runs ? state.runs.split("*") : [];
  if (names.includes(current)) return names;
  const isDraft = (name) => state.init === "own" && `${name}.`.startsWith(`own.${state.seed}.`);
  return [...names.filter((name) => !isDraft(name)), current];
}

function newCard({ name, timeline }) {
  const card = template.cloneNode(true);
  const part = (selector) => card.querySelector(selector);
  const start = startOf(name);
  part("[data-seed]").textContent = start.init === "elbow" ? "Elbow plot" : `Seed ${start.seed}`;
  part("[data-init]").textContent = titleOf(start.init);
  part("[data-inertia]").textContent = timeline.chart.inWords(timeline.chart.values.at(-1));
  part("[data-iterations]").textContent = counted(timeline.final.iterations, "iteration");
  paintThumbnail(part(".thumbnail"), shown.data, timeline.final);
  const colours = clusterColours(shown.data, timeline.final);
  const width = timeline.final.centers.length;
  const context = Object.assign(part(".run-palette"), { width }).getContext("2d");
  for (let cluster = 0; cluster < width; cluster++) {
    context.fillStyle = css(colours[cluster]);
    context.fillRect(cluster, 0, 1, 1);
  }
  return card;
}

function markCard(card, run, least) {
  const isCurrent = run.name === nameOf(state);
  const isCompared = run.name === state.against;
  const excess = lossOf(run) - least;
  const isBest = excess <= Math.abs(least) * 1e-9;
  const choice = card.querySelector(".run-choice");
  choice.ariaCurrent = isCurrent ? "true" : null;
  // A run is not compared with itself.
  const against = isCompared || isOffline ? "" : state.against;
  choice.dataset.set = new URLSearchParams({ ...startOf(run.name), against });
  card.classList.toggle("best", isBest);
  const isKMeans = state.method === "kmeans";
  const gap = isKMeans
    ? `${percent(excess / (least || excess))} worse`
    : `${excess.toFixed(3)} lower`;
  card.querySelector("[data-rank]").textContent = isBest ? "★ Best" : gap;
  const compare = card.querySelector("[data-compare]");
  Object.assign(compare, { hidden: isCurrent || !isKMeans || isOffline, ariaPressed: isCompared });
  compare.dataset.set = new URLSearchParams({ against: isCompared ? "" : run.name });
}

async function showRuns(signal) {
  const fetchOne = async (name) => ({
    name,
    timeline: await fetchTimeline(shown.data, signal, startOf(name)),
  });
  const runs = await Promise.all(runNames().map(fetchOne));
  signal.throwIfAborted();
  const least = Math.min(...runs.map(lossOf));
  const written = () => runs.map((run) => run.name).join("*");
  const best = runs.find((run) => lossOf(run) === least);
  while (runs.length > MOST_RUNS || written().length > MOST_CHARACTERS) {
    const oldest = runs.findIndex((run) => run !== best && run.name !== nameOf(state));
    runs.splice(oldest < 0 ? runs.indexOf(best) : oldest, 1);
  }

  const keyOf = (run) => timelinePath(startOf(run.name)) + state.view;
  cards = new Map(runs.map((run) => [keyOf(run), cards.get(keyOf(run)) ?? newCard(run)]));
  for (const run of runs) markCard(cards.get(keyOf(run)), run, least);
  list.classList.toggle(
    "mixed-starts",
    new Set(runs.map((run) => startOf(run.name).init)).size > 1,
  );
  // Cards that stay are not moved, so they keep the keyboard's focus.
  const wanted = [...cards.values()];
  for (const card of [...list.children]) if (!wanted.includes(card)) card.remove();
  for (const card of wanted.filter((card) => !card.isConnected)) {
    list.prepend(card);
    list.scrollLeft = 0;
  }
  adjust({ runs: written() });
}

export function addRuns() {
  const key = () =>
    isReady() && hasSeed() && [timelinePath(), state.against, state.view, runNames()].join();
  onChange(loader("Fetching earlier runs", document.getElementById("stage"), key, showRuns));
}
