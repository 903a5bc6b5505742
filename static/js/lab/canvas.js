// What the lab's canvases share: sharp sizing, the theme's colours, and the marks on top.
import { paint, show, shown } from "./shown.js";

export const theme = {};
const sizes = new WeakMap();
let sharpness = null;

function readTheme() {
  const probe = document.body.appendChild(document.createElement("span"));
  for (const name of ["text", "muted", "line", "line-strong", "accent", "surface"]) {
    probe.style.color = `var(--${name})`;
    theme[name] = getComputedStyle(probe).color;
  }
  probe.remove();
  theme.rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  show({ layout: shown.layout + 1 });
}

const resizing = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) sizes.set(target, contentRect);
  readTheme();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", readTheme);

export const watchSize = (canvas) => resizing.observe(canvas);

/** A cleared context in CSS pixels, or nothing if the watched canvas is hidden. */
export function freshContext(canvas) {
  const { width, height } = sizes.get(canvas) ?? {};
  if (!width || !height) return null;
  const ratio = sharpness ?? Math.min(devicePixelRatio, 2);
  const wanted = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  // Setting its size, even to the same, clears a canvas and resets its context.
  Object.assign(canvas, wanted);
  const context = canvas.getContext("2d");
  context.scale(canvas.width / width, canvas.height / height);
  context.font = `600 ${0.75 * theme.rem}px system-ui, sans-serif`;
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  return { context, width, height, ratio };
}

/** Call `copy` while the canvases are painted with this many pixels to each of the page's. */
export function whileSharp(ratio, copy) {
  sharpness = ratio;
  show({ layout: shown.layout + 1 });
  paint();
  copy();
  sharpness = null;
  show({ layout: shown.layout + 1 });
}

export const css = ([red, green, blue]) => `rgb(${red} ${green} ${blue})`;

export function strokePath(context, places, colour, width = 1) {
  context.beginPath();
  for (const [x, y] of places) context.lineTo(x, y);
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.stroke();
}

export function fillCircle(context, [x, y], radius, colour) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
}

/** A dot that stands out on any ground. */
export function ringedDot(context, place, radius, colour) {
  fillCircle(context, place, radius + 2.5, "#000");
  fillCircle(context, place, radius + 1.5, "#fff");
  fillCircle(context, place, radius, css(colour));
}

/** Text with a rim, so that it can be read over dots and lines. */
export function rimmedText(context, text, [x, y], colour = theme.text) {
  Object.assign(context, { strokeStyle: theme.surface, lineWidth: 4, fillStyle: colour });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

export function strokeCircle(context, [x, y], radius, colour, width = 1) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.stroke();
}
