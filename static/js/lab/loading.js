// Keeping what is shown in step with the settings. The old result stays until the new one is here.
import { showError } from "../lib/feedback.js";
import { loader } from "./loader.js";
import { fetchPacket } from "./packets.js";
import { isReady, show, shown } from "./shown.js";
import { adjust, onChange, packetQuery, rivalMethod, state } from "./state.js";
import { fetchData, fetchRival, fetchTimeline, timelinePath } from "./timelines.js";

const stage = document.getElementById("stage");
let settingsShown;

async function loadTimeline(signal) {
  show({ stale: true });
  const data = await fetchData(signal);
  const timeline = data.points.length ? await fetchTimeline(data, signal) : null;
  signal.throwIfAborted();
  const isSameData = data === shown.data;
  const frame = timeline?.frame(timeline.stepOf(state)) ?? null;
  const kept = isSameData ? {} : { focus: null, rival: null };
  show({
    data,
    timeline,
    frame,
    centers: frame?.centers ?? [],
    stale: false,
    difference: null,
    ...kept,
  });
  adjust(frame && state.step !== null ? { step: frame.step } : {});
}

async function loadRival(signal) {
  show({ rivalStale: true });
  show({ rival: await fetchRival(shown.data, signal), rivalStale: false });
}

function goBackToShown() {
  if (settingsShown) return adjust(settingsShown);
  showError(stage, new Error("Clustering was cancelled. Change a setting to try again."));
}

const loaders = [
  loader("Clustering", stage, timelinePath, loadTimeline, goBackToShown),
  loader(
    "Running the other method",
    stage,
    () => isReady() && rivalMethod() && packetQuery("beside"),
    loadRival,
    () => adjust({ beside: "" }),
  ),
  loader(
    "Comparing the runs",
    stage,
    () => isReady() && state.method === "kmeans" && state.against && packetQuery("difference"),
    async (signal) =>
      show({ difference: await fetchPacket(`difference?${packetQuery("difference")}`, signal) }),
    () => adjust({ against: "" }),
  ),
];

export function listenForSettings() {
  onChange(() => {
    for (const load of loaders) load();
    if (!shown.stale) settingsShown = { ...state };
  });
}
