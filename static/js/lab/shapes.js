// Drawing a mixture's ellipses and mean shift's windows, in the plane or in the cube.

import { css, fillCircle, strokeCircle, strokePath, theme } from "./canvas.js";

const MOST_WINDOWS_IN_CUBE = 12;

/** How far a step along each axis moves a point across and down the canvas. */
function directions(project, axes) {
  const origin = project(Array(axes).fill(0));
  const steps = Array.from({ length: axes }, (_, axis) =>
    project(Array.from({ length: axes }, (_, other) => Number(other === axis))),
  );
  return [0, 1].map((way) => steps.map((step) => step[way] - origin[way]));
}

/** Each Gaussian's outline at two standard deviations. */
export function drawEllipses(context, { covariances }, centers, project, colours) {
  const axes = centers[0].length;
  const [across, down] = directions(project, axes);
  covariances.forEach((matrix, cluster) => {
    const along = (one, other) =>
      matrix.reduce(
        (sum, value, at) => sum + one[Math.floor(at / axes)] * value * other[at % axes],
        0,
      );
    const [xx, xy, yy] = [along(across, across), along(across, down), along(down, down)];
    const spread = Math.hypot((xx - yy) / 2, xy);
    const radii = [1, -1].map((sign) => 2 * Math.sqrt(Math.max((xx + yy) / 2 + sign * spread, 0)));
    const [x, y] = project(centers[cluster]);
    context.beginPath();
    context.ellipse(x, y, ...radii, Math.atan2(2 * xy, xx - yy) / 2, 0, 2 * Math.PI);
    for (const [strokeStyle, lineWidth] of [
      [theme.text, 3.5],
      [css(colours[cluster]), 2],
    ]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke();
    }
  });
}

export function drawWindows(context, { climb, radius }, project) {
  const axes = climb[0][0].length;
  const scale = Math.hypot(...directions(project, axes)[0]);
  climb[0].forEach((_, window) => {
    const path = climb.map((step) => project(step[window]));
    if (axes === 2 || window < MOST_WINDOWS_IN_CUBE) {
      context.globalAlpha = window ? 0.3 : 1;
      strokeCircle(context, path.at(-1), radius * scale, theme.accent, window ? 1 : 2.5);
      context.globalAlpha = 1;
    }
    strokePath(context, path, theme.accent, 1.5);
    fillCircle(context, path.at(-1), 0.2 * theme.rem, theme.accent);
  });
}
