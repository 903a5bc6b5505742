// Telling the style sheets what is showing, so that they can arrange the views for it.
import { shown, whenChanged } from "./shown.js";
import { state } from "./state.js";

const lab = document.getElementById("lab");

function describe() {
  const { data, timeline, frame, rival, stale } = shown;
  Object.assign(lab.dataset, {
    kind: data.isPlane ? "points" : "picture",
    method: state.method,
    beside: state.method === "hac" && state.beside,
    rivalStale: rival?.final.centers.length !== frame?.centers.length,
    editing: state.init === "own" || state.input === "drawn",
    empty: !timeline,
  });
  lab.style.setProperty("--aspect", data.width / data.height);
  document.getElementById("stage").ariaBusy = stale;
}

export function followLayout() {
  whenChanged(
    () => [shown.data, shown.frame, shown.stale, shown.rival, state.method, state.beside],
    describe,
  );
}
