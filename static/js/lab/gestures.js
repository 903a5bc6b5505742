// Telling pointing, clicking and dragging apart, for mouse, touch and keyboard alike.
import { show } from "./shown.js";

// A hand that moves less than this between press and release meant to click.
const SLOP = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Places are [x, y] on the canvas. `drag(start)` may return `{ move(place), end() }`. */
export function listenForGestures(canvas, { point, click, drag, arrow, enter }) {
  let press = null;
  const placeOf = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  // Only the keyboard focuses a canvas, so after a click the arrow keys still step.
  canvas.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement.blur();
  });
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    press = { start: placeOf(event) };
    canvas.setPointerCapture(event.pointerId);
    point(press.start);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const [x, y] = placeOf(event);
    if (press && !press.moved && Math.hypot(x - press.start[0], y - press.start[1]) > SLOP) {
      Object.assign(press, { moved: true, drag: drag(press.start) });
    }
    (press?.drag?.move ?? point)([x, y]);
  });
  canvas.addEventListener("pointerup", () => {
    if (press && !press.moved) click?.(press.start);
  });
  canvas.addEventListener("lostpointercapture", () => {
    press?.drag?.end?.();
    press = null;
  });
  // A finger cannot hover, so what it touched stays lit until it touches something else.
  canvas.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType !== "touch") show({ focus: null });
  });
  for (const name of ["blur", "pointercancel"]) {
    canvas.addEventListener(name, () => show({ focus: null }));
  }
  canvas.addEventListener("keydown", (event) => {
    if (event.key === "Enter") enter?.();
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    arrow(ARROWS[event.key]);
  });
}

document.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("#stage canvas, #palette")) show({ focus: null });
});
