// Placing and dragging one's own centres, and drawing one's own points.
import { config, isOffline } from "./config.js";
import { rowsOf } from "./packets.js";
import { pause } from "./player.js";
import { show, shown } from "./shown.js";
import { change, hasSeed, LAST_STEP, state } from "./state.js";

const clickedPlaces = new Map();

export const written = (rows) => rows.flatMap((row) => [...row].map(Math.round)).join("_");

const read = (text, width) => rowsOf(Uint16Array.from(text ? text.split("_") : []), width);

export const mayEditCenters = () => Boolean(hasSeed() && shown.frame && !isOffline);
export const mayDraw = () => state.input === "drawn" && !isOffline;

export const placedCenters = () => read(state.centers, shown.data.axes).slice(0, state.k);

function startFrom(centers) {
  pause();
  change({ init: "own", centers: written(centers), step: 0 });
}

/** Add a centre; once all are placed, begin again. `place` is the pixel that it was taken from. */
export function placeCenter(center, place) {
  const placed = placedCenters();
  clickedPlaces.set(written([center]), place);
  startFrom([...(placed.length < shown.frame.centers.length ? placed : []), center]);
}

/** A drag that makes the centres, with one moved to `positionAt(place)`, the start of a new run. */
export function dragCenter(cluster, positionAt) {
  pause();
  const { frame } = shown;
  let centers = frame.centers;
  return {
    move(place) {
      centers = frame.centers.map((center, one) => (one === cluster ? positionAt(place) : center));
      if (shown.frame === frame) show({ centers, focus: { cluster } });
    },
    end: () => shown.frame === frame && startFrom(centers),
  };
}

export function drawPoint(place) {
  const points = written([...read(state.points, 2), place].slice(-config.mostDrawn));
  pause();
  change({ points, step: LAST_STEP }, "drawing");
}

const startingPlacesOf = new WeakMap();

/** For each starting centre, where it was clicked, or else a pixel that looks most like it. */
export function startingPlaces() {
  const { data, frame } = shown;
  const placeOf = (center) => {
    const clicked = state.init === "own" && clickedPlaces.get(written([center]));
    if (clicked) return clicked;
    const gap = (point) => point.reduce((sum, value, axis) => sum + (value - center[axis]) ** 2, 0);
    let point = data.points.findIndex((point) => point[0] === center[0] && !gap(point));
    if (point < 0) {
      const gaps = data.points.map(gap);
      point = gaps.indexOf(Math.min(...gaps));
    }
    let pixel = -1;
    for (let seen = 0; seen < data.weights[point] / 2; seen++) {
      pixel = data.members.indexOf(point, pixel + 1);
    }
    return [pixel % data.width, Math.floor(pixel / data.width)];
  };
  if (!startingPlacesOf.has(frame.centers)) {
    startingPlacesOf.set(frame.centers, frame.centers.map(placeOf));
  }
  return startingPlacesOf.get(frame.centers);
}
