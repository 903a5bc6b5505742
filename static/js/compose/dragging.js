// Moving a layer, and scaling or turning it by its handles or with two fingers.
import { focusLayer, layerUnder } from "./canvas.js";
import { composition, frame } from "./composition.js";

const SNAP_DEGREES = 3;
const pointers = new Map();
let drag = null;

/** The pointer's position, distance and angle relative to the layer's centre. */
function measure({ clientX, clientY, gap }, { x, y }) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  const [across, down] = [clientX - left - x * width, clientY - top - y * height];
  return {
    x: across / width,
    y: down / height,
    gap,
    distance: Math.hypot(across, down),
    angle: (Math.atan2(down, across) * 180) / Math.PI,
  };
}

const DRAGS = {
  move: (was, from, to) => ({ x: was.x + to.x - from.x, y: was.y + to.y - from.y }),
  scale: (was, from, to) => ({ height: (was.height * to.distance) / from.distance }),
  pinch: (was, from, to) => ({
    ...DRAGS.move(was, from, to),
    height: (was.height * to.gap) / from.gap,
  }),
  rotate(was, from, to) {
    const rotation = was.rotation + to.angle - from.angle;
    const square = Math.round(rotation / 90) * 90;
    return { rotation: Math.abs(rotation - square) < SNAP_DEGREES ? square : rotation };
  },
};

/** The midpoint of two fingers and the gap between them. With one pointer, its position. */
function grip() {
  const [one, other = one] = pointers.values();
  return {
    clientX: (one.clientX + other.clientX) / 2,
    clientY: (one.clientY + other.clientY) / 2,
    gap: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1,
  };
}

function startDrag(kind) {
  const was = composition.active?.placement;
  drag = was && { kind, was, from: measure(grip(), was) };
}

frame.addEventListener("pointerdown", (event) => {
  if (pointers.size > 1 || event.button !== 0) return;
  const kind = pointers.size ? "pinch" : (event.target.dataset.handle ?? "move");
  if (kind === "move" || !composition.active) {
    const id = layerUnder(event);
    if (id) focusLayer(id);
    composition.activate(id);
  }
  pointers.set(event.pointerId, event);
  frame.setPointerCapture(event.pointerId);
  startDrag(kind);
});
// Otherwise the browser would focus the front layer's box, which would make that layer active.
frame.addEventListener("mousedown", (event) => event.preventDefault());
frame.addEventListener("pointermove", (event) => {
  if (!pointers.has(event.pointerId)) return;
  pointers.set(event.pointerId, event);
  if (drag) composition.place(DRAGS[drag.kind](drag.was, drag.from, measure(grip(), drag.was)));
});
frame.addEventListener("lostpointercapture", ({ pointerId, target }) => {
  if (target !== frame || !pointers.delete(pointerId)) return;
  drag = null;
  if (!pointers.size) composition.save();
});
