// Moving a layer, and scaling or turning it by its handles.
import { composition, frame } from "./composition.js";

const SNAP_DEGREES = 3;
let drag = null;

/** The pointer as seen from the layer's centre. */
function measure({ clientX, clientY }, { x, y }) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  const [across, down] = [clientX - left - x * width, clientY - top - y * height];
  return {
    x: across / width,
    y: down / height,
    distance: Math.hypot(across, down),
    angle: (Math.atan2(down, across) * 180) / Math.PI,
  };
}

const DRAGS = {
  move: (was, from, to) => ({ x: was.x + to.x - from.x, y: was.y + to.y - from.y }),
  scale: (was, from, to) => ({ height: (was.height * to.distance) / from.distance }),
  rotate(was, from, to) {
    const rotation = was.rotation + to.angle - from.angle;
    const square = Math.round(rotation / 90) * 90;
    return { rotation: Math.abs(rotation - square) < SNAP_DEGREES ? square : rotation };
  },
};

frame.addEventListener("pointerdown", (event) => {
  if (drag || event.button !== 0) return;
  const kind = event.target.dataset.handle ?? "move";
  if (kind === "move") composition.activate(event.target.closest("[data-layer]")?.dataset.layer);
  if (!composition.active) return;
  const was = composition.active.placement;
  drag = { kind, was, from: measure(event, was), pointerId: event.pointerId };
  frame.setPointerCapture(event.pointerId);
});
frame.addEventListener("pointermove", (event) => {
  if (event.pointerId !== drag?.pointerId) return;
  composition.place(DRAGS[drag.kind](drag.was, drag.from, measure(event, drag.was)));
});
frame.addEventListener("lostpointercapture", ({ pointerId }) => {
  if (pointerId !== drag?.pointerId) return;
  drag = null;
  composition.save();
});
