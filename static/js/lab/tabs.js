// The tabs under the stage. Each asks the server for its content only while it is open.
import { element, isOffline } from "./config.js";
import { loader } from "./loader.js";
import { fetchContent } from "./packets.js";
import { isReady, shown } from "./shown.js";
import { adjust, onChange, packetQuery, sourceQuery, state } from "./state.js";
import { paintThumbnail } from "./thumbnail.js";
import { fetchTimeline, timelinePath } from "./timelines.js";

const K_MEANS = { method: "kmeans" };
const strip = element("k-strip");

const closeTab = () => adjust({ tab: "runs" });

const resultQuery = () => packetQuery("beside", { k: state.clusters ?? state.k, beside: "" });

function isOpen(tab) {
  // Playing HAC changes the result several times a second.
  return state.tab === tab && isReady() && !(shown.playing && state.method === "hac");
}

/** Keep the pane of `tab` filled with the server's fragment for the settings in `query`. */
function addFragment(tab, label, query) {
  const pane = element(`${tab}-pane`);
  let filledFor;
  const key = () => isOpen(tab) && query() !== filledFor && query();
  const load = async (signal) => {
    pane.ariaBusy = true;
    filledFor = null;
    const html = await (await fetchContent(`/lab/${tab}?${query()}`, signal)).text();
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
    const run = await fetchTimeline(data, signal, { ...K_MEANS, k: button.dataset.k });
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
    for (const link of document.querySelectorAll("#save-pane a")) link.search = resultQuery();
  });
  addFragment("seeds", "Running 20 seeds", () => `${sourceQuery()}&k=${state.k}`);
  addFragment("k", "Trying each k", sourceQuery);
  if (isOffline) return;
  addFragment("save", "Making the files", () => !shown.data.isPlane && resultQuery());
  const stripKey = () => isOpen("k") && timelinePath({ ...K_MEANS, k: 1 }) + state.view;
  onChange(loader("Trying each k", strip, stripKey, paintStrip, closeTab));
}
