// The frames of hierarchical clustering. With k clusters left, cluster k - 1 is the next to go.

import { rowsOf, stepsOf } from "./packets.js";
import { counted, letterOf, measured } from "./words.js";

const MOST_COLOURED = 12;
const SMALL_SHARE = 0.04;

export function hacSteps(data, { leaves, parents, heights, order, linkage, ...arrays }) {
  const last = parents.length - 1;
  const means = stepsOf(arrays.means, 2, data.axes);
  const meanColours = stepsOf(arrays.colours, 2, 3);
  const pairs = rowsOf(arrays.pairs, 4);

  /** From the values of the leaves and of each merged cluster, those of the k that are left. */
  function current([before, after], k) {
    const values = [...before];
    for (let lost = last; lost >= k && values.length; lost--) values[parents[lost]] = after[lost];
    return values.slice(0, k);
  }

  function describe(k, members) {
    const merges = counted(data.count - k, "merge");
    if (k === 1 || !letterOf(data, 0)) return [counted(k, "cluster"), `after ${merges}.`];
    const [one, other] = members.map((points) =>
      points.map((point) => letterOf(data, point)).join(""),
    );
    return [
      `${counted(k, "cluster")}.`,
      `Next: ${[one, other].sort().join(" and ")}, at ${measured(heights[k - 1])}.`,
    ];
  }

  function frame(step) {
    const k = parents.length - step;
    const owners = parents.map((_, leaf) => leaf);
    for (let leaf = k; leaf <= last; leaf++) owners[leaf] = owners[parents[leaf]];
    const labels = leaves.map((leaf) => owners[leaf]);
    const sides = k > 1 && data.isPlane ? [k - 1, parents[k - 1]] : [];
    const members = sides.map((side) =>
      [...labels.keys()].filter((point) => labels[point] === side),
    );
    return {
      method: "hac",
      step,
      line: k === data.points.length ? "singles" : k === 1 ? "root" : "merge",
      words: describe(k, members),
      centers: current(means, k),
      colours: current(meanColours, k),
      trail: [],
      labels,
      owners,
      plain: data.isPlane && tooSmallToColour(labels, k),
      links: pairs.slice(k),
      next: members.length
        ? { linkage, sides, members, pair: pairs[k - 1], height: heights[k - 1] }
        : null,
    };
  }

  const chart = {
    title: "Distance of the last merge",
    values: [null, ...heights.slice(1).reverse()],
    inWords: (value) => (value === null ? "none yet" : measured(value)),
  };
  return {
    last,
    frame,
    chart,
    tree: { parents, heights, order, leaves },
    stepOf: ({ k, clusters }) => Math.max(0, parents.length - (clusters ?? k)),
    // Stepping leaves the chosen k as it is.
    settingsAt: (step, { k }) => ({
      step,
      clusters: parents.length - step === k ? null : parents.length - step,
    }),
    // The many early merges are played several at a time.
    next: (step) => step + Math.ceil((parents.length - step) / 16),
  };
}

/** For each cluster. Hundreds of colours at once would say nothing. */
function tooSmallToColour(labels, k) {
  const sizes = Array(k).fill(0);
  for (const label of labels) sizes[label] += 1;
  const isLettered = labels.length <= 2 * MOST_COLOURED;
  const least = isLettered ? 2 : k > MOST_COLOURED ? SMALL_SHARE * labels.length : 0;
  return sizes.map((size) => size < least);
}
