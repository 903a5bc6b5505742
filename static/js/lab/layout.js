// Telling the style sheets what is showing, so that they can arrange the views for it.

import { element, lab } from "./config.js";
import { show, shown, whenChanged } from "./shown.js";
import { hasSeed, rivalMethod, state } from "./state.js";

const narrow = matchMedia("(max-width: 51.999rem)");
narrow.addEventListener("change", () => show());

/** The names of what is in sight, or null for everything. A part of a lesson hides what it does not
 * need on a projector and on a phone. */
function wanted() {
  if (state.full) return [state.full];
  const isShortOfRoom = shown.presenting || narrow.matches;
  if (!state.show || !state.part || !isShortOfRoom) return null;
  return [...state.show.split("_"), ...(state.show.includes("result") ? ["rival"] : [])];
}

/** What applies to these settings. An element's `data-for` lists what it applies to. */
function traits({ data }) {
  const methods = [state.method, rivalMethod()];
  return {
    [state.method]: true,
    [data.isPlane ? "points" : "pictures"]: true,
    seeded: hasSeed(),
    "any-seeded": methods.some((method) => hasSeed(method)),
    "any-k": methods.some((method) => method && method !== "mean_shift"),
    "any-hac": methods.includes("hac"),
    "any-mean_shift": methods.includes("mean_shift"),
    replays: !methods.some((method) => hasSeed(method)),
    cube: !data.isPlane && state.method !== "hac",
    position: !data.isPlane && state.position,
    beside: Boolean(rivalMethod()),
  };
}

function describe() {
  const { data, timeline, stale } = shown;
  const [names, applies] = [wanted(), traits(shown)];
  for (const part of lab.querySelectorAll("[data-for], [data-shows]")) {
    const { for: trait, shows } = part.dataset;
    const isUnneeded = Boolean(shows && names && !names.includes(shows));
    part.classList.toggle("away", Boolean(trait && !applies[trait]) || isUnneeded);
  }
  Object.assign(lab.dataset, {
    kind: data.isPlane ? "points" : "picture",
    method: state.method,
    beside: applies.beside,
    side: applies.cube || state.method === "hac",
    rivalStale: shown.rivalStale || (state.method === "hac" && state.clusters !== null),
    editing: state.init === "own" || state.input === "drawn",
    empty: !timeline,
    focused: Boolean(names),
    withTab: Boolean(names?.includes("tab")),
    views: lab.querySelectorAll(".lab-stage > figure:not(.away)").length,
  });
  document.documentElement.classList.toggle("filled", Boolean(state.full));
  lab.style.setProperty("--aspect", data.width / data.height);
  element("stage").ariaBusy = stale;
}

export function followLayout() {
  whenChanged(
    () => [
      shown.timeline,
      shown.data,
      shown.stale,
      shown.rivalStale,
      state.method,
      state.beside,
      state.position,
      state.clusters === null,
      String(wanted()),
    ],
    describe,
  );
}
