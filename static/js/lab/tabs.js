// The tabs under the stage. Each asks the server for its content only while it is open.
import { request } from "../lib/http.js";
import { loader } from "./loader.js";
import { isReady, shown } from "./shown.js";
import { adjust, onChange, runQuery, sourceQuery, state } from "./state.js";
import { paintThumbnail } from "./thumbnail.js";
import { fetchRun } from "./timelines.js";

const K_MEANS = { method: "kmeans" };
const strip = document.getElementById("k-strip");

const closeTab = () => adjust({ tab: "runs" });

function isOpen(tab) {
  // Playing HAC changes the result several times a second.
  return state.tab === tab && isReady() && !(shown.playing && state.method === "hac");
}

/** Keep the pane of `tab` filled with the server's fragment for the settings in `query`. */
function addFragment(tab, label, query) {
  const pane = document.getElementById(`${tab}-pane`);
  let filledFor;
  const key = () => isOpen(tab) && query() !== filledFor && query();
  const load = async (signal) => {
    pane.ariaBusy = true;
    filledFor = null;
    const html = await (await request(`/lab/${tab}?${query()}`, { signal })).text();
    signal.throwIfAborted();
    filledFor = query();
    pane.innerHTML = html;
    pane.ariaBusy = false;
    adjust({}); // marks the current k in what has just arrived
  };
  onChange(loader(label, pane, key, load, closeTab));
}

function paintStrip(signal) {
  const { data } = shown;
  const paint = async (button) => {
    const run = await fetchRun(data, signal, { ...K_MEANS, k: button.dataset.k });
    paintThumbnail(button.firstChild, data, run.final);
  };
  return Promise.all([...strip.children].map(paint));
}

export function addTabs() {
  onChange(() => {
    for (const pane of document.querySelectorAll("[data-tab]")) {
      pane.hidden = pane.dataset.tab !== state.tab;
    }
    // The rest of the pane may still be on its way.
    for (const link of document.querySelectorAll("#save-pane a")) link.search = runQuery();
  });
  addFragment("seeds", "Running 20 seeds", () => `${sourceQuery()}&k=${state.k}`);
  addFragment("k", "Trying each k", sourceQuery);
  addFragment("save", "Making the files", () => !shown.data.isPlane && runQuery());
  const stripKey = () => isOpen("k") && runQuery({ ...K_MEANS, k: 1 }) + state.view;
  onChange(loader("Trying each k", strip, stripKey, paintStrip, closeTab));
}
