// Growing the server's dendrogram merge by merge, and cutting it.

import { listenForCuts } from "../lib/dendrogram.js";
import { clamp } from "../lib/numbers.js";
import { css } from "./canvas.js";
import { clusterColours } from "./inks.js";
import { pause } from "./player.js";
import { focusedCluster, shown, whenChanged } from "./shown.js";
import { change, state } from "./state.js";

const holder = document.getElementById("tree");

function paint() {
  const { data, frame, timeline } = shown;
  const tree = holder.querySelector(".dendrogram");
  if (!tree) return;
  const k = frame.centers.length;
  const levels = [90, ...tree.dataset.levels.split(" ").filter(Boolean).map(Number), 2];
  tree.ariaValueNow = k;
  tree.classList.toggle("growing", shown.playing);
  tree
    .querySelector(".cut")
    .setAttribute("y", `${(levels[frame.step] + levels[frame.step + 1]) / 2}%`);
  tree.querySelector(".cut text").textContent = `↕ k = ${k}`;
  tree.querySelectorAll("path").forEach((branch, merge) => {
    branch.classList.toggle("undone", merge >= frame.step);
  });
  const [colours, focused] = [clusterColours(data, frame), focusedCluster()];
  tree.firstElementChild.querySelectorAll("rect").forEach((leaf, place) => {
    const cluster = frame.owners[timeline.order[place]];
    leaf.style.color = css(colours[cluster]);
    leaf.classList.toggle("unlit", focused !== undefined && cluster !== focused);
  });
}

export function addTree() {
  listenForCuts(holder, (wanted) => {
    const k = clamp(wanted, 1, shown.timeline.last + 1);
    pause();
    if (k !== state.k || state.clusters) change({ k }, "k");
  });
  whenChanged(
    () => [shown.timeline],
    () => {
      holder.innerHTML = shown.timeline?.dendrogram ?? "";
    },
  );
  whenChanged(() => [shown.frame, shown.focus, shown.playing, state.view], paint);
}
