// The method's own measure against the step, drawn over the scrubber.
import { fillCircle, freshContext, strokePath, theme, watchSize } from "./canvas.js";
import { shown, whenChanged } from "./shown.js";

const canvas = document.getElementById("chart");
const INSET = 8; // half of the scrubber's thumb, so that the two line up

function paint() {
  const surface = freshContext(canvas);
  if (!surface || !shown.frame) return;
  const { context, width, height } = surface;
  const { chart, last } = shown.timeline;
  const known = chart.values.filter((value) => value !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const places = chart.values.map((value, step) => [
    INSET + (step / (last || 1)) * (width - 2 * INSET),
    height - 6 - ((value - least) / (most - least || 1)) * (height - 12),
  ]);
  const first = chart.values.length - known.length;
  const past = places.slice(first, shown.frame.step + 1);
  strokePath(context, places.slice(first), theme["line-strong"]);
  strokePath(context, past, theme.accent, 2.5);
  if (past.length) fillCircle(context, past.at(-1), 4.5, theme.accent);
}

export function addChart() {
  watchSize(canvas);
  whenChanged(() => [shown.frame, shown.layout], paint);
}
