// The three views that show a picture or a plane: the original, the result, and another method beside it.
import { clamp } from "../lib/numbers.js";
import { freshContext, watchSize } from "./canvas.js";
import { withinReach } from "./centers.js";
import { dragCenter, drawPoint, mayDraw, mayEditCenters, placeCenter } from "./editing.js";
import { listenForGestures } from "./gestures.js";
import { comparison } from "./inks.js";
import { drawPicture } from "./picture.js";
import { drawPlane } from "./plane.js";
import { show, shown, whenChanged } from "./shown.js";
import { state } from "./state.js";

const KEY_STEPS = 30;
const DRAWING_GAP = 9;

function listenToView(canvas) {
  const scale = () => canvas.clientWidth / shown.data.width;
  const onCanvas = (points) => points.map(([x, y]) => [x * scale(), y * scale()]);
  const inData = (place) =>
    [shown.data.width, shown.data.height].map((side, axis) =>
      clamp(Math.floor(place[axis] / scale()), 0, side - 1),
    );

  function centerAt(place) {
    if (!shown.data.isPlane || canvas.id !== "result" || !mayEditCenters()) return undefined;
    return withinReach(onCanvas(shown.centers), place);
  }

  function focusAt(place) {
    const { data } = shown;
    if (!data.isPlane) {
      const [x, y] = inData(place);
      const point = data.members[y * data.width + x];
      return point < data.points.length ? { point, place: [x, y] } : null; // or it is transparent
    }
    const cluster = centerAt(place);
    if (cluster !== undefined) return { cluster };
    const point = withinReach(onCanvas(data.points), place, 30);
    return point === undefined ? null : { point, place: data.points[point] };
  }

  function click(place) {
    if (shown.stale && state.input !== "drawn") return;
    const { data } = shown;
    const draws = mayDraw() && canvas.id === "original";
    if (state.init === "own" && mayEditCenters() && !draws) {
      const center = data.isPlane ? inData(place) : data.points[focusAt(place)?.point];
      if (center) placeCenter(center, inData(place));
    } else if (mayDraw() && data.isPlane) {
      drawPoint(inData(place));
    }
  }

  function drag(start) {
    const cluster = shown.data ? centerAt(start) : undefined;
    if (cluster !== undefined) return dragCenter(cluster, inData);
    if (!mayDraw() || !shown.data?.isPlane) return null;
    let last = start;
    drawPoint(inData(start));
    return {
      move(place) {
        if (withinReach([last], place, DRAWING_GAP) === 0) return;
        last = place;
        drawPoint(inData(place));
      },
    };
  }

  const point = (place) => shown.data && show({ focus: focusAt(place) });
  let cursor = [0.5, 0.5];
  const atCursor = () => [cursor[0] * canvas.clientWidth, cursor[1] * canvas.clientHeight];
  function arrow(step) {
    cursor = cursor.map((share, axis) => clamp(share + step[axis] / KEY_STEPS, 0, 1));
    if (shown.data) show({ focus: { ...focusAt(atCursor()), place: inData(atCursor()) } });
  }
  listenForGestures(canvas, { point, click, drag, arrow, enter: () => click(atCursor()) });
}

function addView(id, frameOf, centersOf = () => frameOf()?.centers) {
  const canvas = document.getElementById(id);
  const isOriginal = id === "original";
  // The original changes with the steps only while part of it is lit.
  const follows = () => !isOriginal || shown.focus || comparison();
  watchSize(canvas);
  listenToView(canvas);
  whenChanged(
    () => [
      shown.data,
      follows() && frameOf(),
      shown.data.isPlane && centersOf(),
      shown.focus,
      comparison(),
      state.view,
      shown.layout,
    ],
    () => {
      const surface = freshContext(canvas);
      if (surface && shown.data.isPlane) drawPlane(surface, frameOf(), isOriginal, centersOf());
      else if (surface && frameOf()) drawPicture(surface, frameOf(), isOriginal);
    },
  );
}

export function addFlatViews() {
  const frame = () => shown.frame;
  addView("original", frame);
  addView("result", frame, () => shown.centers);
  addView("rival", () => shown.rival);
}
