// Keeping what is shown in step with the settings. The old result stays until the new one is here.
import { showError } from "../lib/feedback.js";
import { loader } from "./loader.js";
import { fetchPacket } from "./packets.js";
import { isReady, show, shown } from "./shown.js";
import { adjust, onChange, runQuery, state, treeQuery } from "./state.js";
import { fetchData, fetchMerges, fetchRun } from "./timelines.js";

const stage = document.getElementById("stage");
let settingsShown;

const isHac = () => state.method === "hac";

async function loadTimeline(signal) {
  show({ stale: true });
  const data = await fetchData(signal);
  const fetchTimeline = isHac() ? fetchMerges : fetchRun;
  const timeline = data.points.length ? await fetchTimeline(data, signal) : null;
  signal.throwIfAborted();
  const focus = data === shown.data ? shown.focus : null;
  const frame = timeline?.frame(timeline.stepOf(state)) ?? null;
  const centers = frame?.centers ?? [];
  show({ data, timeline, frame, centers, focus, stale: false, rival: null, difference: null });
  adjust(frame && state.step !== null ? { step: frame.step } : {});
}

function goBackToShown() {
  if (settingsShown) return adjust(settingsShown);
  showError(stage, new Error("Clustering was cancelled. Change a setting to try again."));
}

const loaders = [
  loader(
    "Clustering",
    stage,
    () => (isHac() ? `tree ${treeQuery()}` : runQuery()),
    loadTimeline,
    goBackToShown,
  ),
  loader(
    "Running k-means",
    stage,
    () => isReady() && isHac() && state.beside && !shown.playing && runQuery(),
    async (signal) => show({ rival: await fetchRun(shown.data, signal) }),
    () => adjust({ beside: false }),
  ),
  loader(
    "Comparing the runs",
    stage,
    () => isReady() && !isHac() && state.against && runQuery() + state.against,
    async (signal) => {
      const against = new URLSearchParams({ against: state.against });
      show({ difference: await fetchPacket(`difference?${runQuery()}&${against}`, signal) });
    },
    () => adjust({ against: "" }),
  ),
];

export function listenForSettings() {
  onChange(() => {
    for (const load of loaders) load();
    if (!shown.stale) settingsShown = { ...state };
  });
}
