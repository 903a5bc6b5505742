// The data, and the steps that the server took on it, unpacked into one frame for each step.
//
// A frame has `line` (of the algorithm), `centers`, and, once points are assigned, `labels`.
import { request } from "../lib/http.js";
import { fetchPacket, rowsOf } from "./packets.js";
import { runQuery, sourceQuery, treeQuery } from "./state.js";

export function fetchData(signal) {
  const source = sourceQuery();
  return fetchPacket(`data?${source}`, signal, async (packet) => {
    const isPlane = packet.axes === 2;
    const original = isPlane ? null : await request(`/api/lab/original?${source}`, { signal });
    return {
      ...packet,
      isPlane,
      points: rowsOf(packet.points, packet.axes),
      falseColours: rowsOf(packet.falseColours, 3),
      original: original && (await createImageBitmap(await original.blob())),
    };
  });
}

export function fetchRun(data, signal, changes) {
  return fetchPacket(`run?${runQuery(changes)}`, signal, (packet) => runTimeline(data, packet));
}

export function fetchMerges(data, signal) {
  return fetchPacket(`merges?${treeQuery()}`, signal, (packet) => mergeTimeline(data, packet));
}

function runTimeline(data, { k, changes, centers, inertia, moved }) {
  const count = data.points.length;
  for (let index = count; index < changes.length; index++) changes[index] ^= changes[index - count];
  const assignments = rowsOf(changes, count);
  const path = rowsOf(centers, k * data.axes).map((step) => rowsOf(step, data.axes));
  const last = path.length - 1;

  function frame(step) {
    const assignment = (step - 1) >> 1;
    const line = step === last ? "stop" : step % 2 ? "assign" : "update";
    return {
      step,
      line: step ? line : "initialise",
      centers: path[step],
      trail: path.slice(0, step),
      labels: assignments[assignment],
      moved: moved[assignment],
      iterations: step >> 1,
    };
  }

  return {
    last,
    frame,
    final: frame(last),
    inertia: [null, ...inertia],
    stepOf: ({ step }) => Math.min(step ?? 0, last),
    settingsAt: (step) => ({ step }),
    next: (step) => step + 1,
  };
}

function mergeTimeline(data, { leaves, parents, centers, merged, inertia, ...drawing }) {
  const last = parents.length - 1;
  const [before, after] = [rowsOf(centers, data.axes), rowsOf(merged, data.axes)];

  function frame(step) {
    const k = parents.length - step;
    const means = [...before];
    for (let lost = last; lost >= k; lost--) means[parents[lost]] = after[lost];
    const owners = parents.map((_, leaf) => leaf);
    for (let leaf = k; leaf <= last; leaf++) owners[leaf] = owners[parents[leaf]];
    const line = k === data.points.length ? "singles" : k === 1 ? "root" : "merge";
    const labels = leaves.map((leaf) => owners[leaf]);
    return { step, line, centers: means.slice(0, k), trail: [], labels, owners };
  }

  return {
    last,
    frame,
    dendrogram: drawing.dendrogram,
    order: drawing.order,
    inertia: [...inertia].reverse(),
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
