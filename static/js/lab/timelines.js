// The data, and the steps that the server took on it, unpacked into one frame for each step.
//
// A frame has its `line` of the algorithm, `words` for what happened, `centers` with their
// `colours`, and, once points are assigned, `labels`. A timeline's `chart` has a value for each step.

import { config } from "./config.js";
import { fetchContent, fetchPacket, rowsOf } from "./packets.js";
import { packetQuery, sourceQuery, state } from "./state.js";
import { climbSteps } from "./steps-climb.js";
import { hacSteps } from "./steps-hac.js";
import { kMeansSteps } from "./steps-kmeans.js";
import { mixtureSteps } from "./steps-mixture.js";

const UNPACKERS = { run: kMeansSteps, merges: hacSteps, mixture: mixtureSteps, climb: climbSteps };

export function fetchData(signal) {
  const source = sourceQuery();
  return fetchPacket(`data?${source}`, signal, async (packet) => {
    const isPlane = packet.axes === 2;
    const original = isPlane ? null : await fetchContent(`/api/lab/original?${source}`, signal);
    return {
      ...packet,
      isPlane,
      points: rowsOf(packet.points, packet.axes),
      colours: rowsOf(packet.colours, 3),
      falseColours: rowsOf(packet.falseColours, 3),
      original: original && (await createImageBitmap(await original.blob())),
    };
  });
}

export function timelinePath(changes = {}) {
  const kind = config.steps[changes.method ?? state.method];
  return `${kind}?${packetQuery(kind, changes)}`;
}

export function fetchTimeline(data, signal, changes) {
  const path = timelinePath(changes);
  return fetchPacket(path, signal, (packet) => {
    const steps = UNPACKERS[path.split("?")[0]](data, packet);
    return {
      final: steps.frame(steps.last),
      stepOf: ({ step }) => Math.min(step ?? 0, steps.last),
      settingsAt: (step) => ({ step }),
      next: (step) => step + 1,
      ...steps,
    };
  });
}

/** The last frame of the method that stands beside the main one, in matching colours. */
export function fetchRival(data, signal) {
  return fetchPacket(`beside?${packetQuery("beside")}`, signal, (packet) => ({
    ...packet,
    centers: rowsOf(packet.centers, data.axes),
    colours: rowsOf(packet.colours, 3),
    covariances: packet.covariances.length ? rowsOf(packet.covariances, data.axes ** 2) : null,
    trail: [],
  }));
}
