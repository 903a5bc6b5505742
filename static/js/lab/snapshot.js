// Painting a part of the page onto a canvas, for a slide. Browsers offer no way to ask for that.

import { theme, whileSharp } from "./canvas.js";

const MARGIN = 12;
const LEFT_OUT = ".view-menu, .switch, .button, .lesson-bar, textarea, title, [data-invitation]";

function paintText(context, node) {
  const style = getComputedStyle(node.parentElement);
  context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = node.parentElement instanceof SVGElement ? style.fill : style.color;
  const range = new Range();
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const { left, top, width, height } = range.getBoundingClientRect();
    if (width) context.fillText(word, left, top + height / 2);
  }
}

function outlineOf(shape) {
  const path = new Path2D(shape.getAttribute("d") ?? "");
  const values = (...names) => names.map((name) => shape[name].baseVal.value);
  if (shape.matches("rect")) path.rect(...values("x", "y", "width", "height"));
  if (shape.matches("circle")) path.arc(...values("cx", "cy", "r"), 0, 2 * Math.PI);
  if (shape.matches("line")) {
    path.moveTo(...values("x1", "y1"));
    path.lineTo(...values("x2", "y2"));
  }
  return path;
}

function paintShape(context, shape, style) {
  const { a, b, c, d, e, f } = shape.getScreenCTM();
  const outline = outlineOf(shape);
  context.save();
  context.transform(a, b, c, d, e, f);
  context.globalAlpha = style.opacity;
  context.lineWidth = Number.parseFloat(style.strokeWidth);
  Object.assign(context, { fillStyle: style.fill, strokeStyle: style.stroke });
  if (style.fill !== "none") context.fill(outline);
  if (style.stroke !== "none") context.stroke(outline);
  context.restore();
}

function paintNode(context, node) {
  if (node instanceof Text) return paintText(context, node);
  if (!(node instanceof Element) || node.matches(LEFT_OUT)) return;
  const style = getComputedStyle(node);
  if (style.display === "none") return;
  if (node instanceof SVGGeometryElement) return paintShape(context, node, style);
  const { left, top, width, height } = node.getBoundingClientRect();
  context.fillStyle = style.backgroundColor;
  context.fillRect(left, top, width, height);
  if (node instanceof HTMLCanvasElement && node.width && node.height) {
    context.drawImage(node, left, top, width, height);
  }
  for (const child of node.childNodes) paintNode(context, child);
}

/** A canvas whose longer side is `side` pixels, with `caption` under the view if one is given. */
export function snapshotOf(view, side, caption = "") {
  const whole = view.getBoundingClientRect();
  const end = view.querySelector(".fit canvas")?.getBoundingClientRect() ?? whole;
  const footer = caption ? 2 * theme.rem : 0;
  const [width, height] = [end.width, end.bottom - whole.top + footer].map(
    (one) => one + 2 * MARGIN,
  );
  const ratio = side / Math.max(width, height);
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: theme.surface });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(ratio, ratio);
  context.textBaseline = "middle";
  context.font = `600 ${0.9 * theme.rem}px system-ui, sans-serif`;
  context.fillStyle = theme.text;
  context.fillText(caption, MARGIN, height - MARGIN - footer / 3, end.width);
  context.translate(MARGIN - end.left, MARGIN - whole.top);
  whileSharp(ratio, () => paintNode(context, view));
  return canvas;
}
