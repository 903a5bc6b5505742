// The pixels as a cloud in the colour cube, which can be turned.
import { clamp } from "../lib/numbers.js";
import { freshContext, strokePath, theme, watchSize } from "./canvas.js";
import { drawCenters, withinReach } from "./centers.js";
import { dragCenter, mayEditCenters } from "./editing.js";
import { listenForGestures } from "./gestures.js";
import { comparison, pointInks, spotlight } from "./inks.js";
import { show, shown, whenChanged } from "./shown.js";
import { adjust, state } from "./state.js";

const canvas = document.getElementById("cloud");
const DEGREES_PER_PIXEL = 0.5;
// The box that is drawn round each colour space, and the names of its corners by their bits.
const SPACES = {
  rgb: {
    ranges: [
      [0, 255],
      [0, 255],
      [0, 255],
    ],
    names: { black: 0, R: 1, G: 2, B: 4, white: 7 },
  },
  lab: {
    ranges: [
      [58, 218],
      [0, 100],
      [48, 228],
    ],
    names: { a: 1, L: 2, b: 4 },
  },
};

const colourSpace = () => SPACES[shown.data.space];
const cornerOf = (bits, beyond = 0) =>
  colourSpace().ranges.map(([low, high], axis) =>
    bits & (1 << axis) ? high + beyond : low - beyond,
  );

let image;
let depths;

/** How far a unit of red, green and blue moves a point across, down and towards the viewer. */
function camera(width, height) {
  const [yaw, pitch] = [state.yaw, state.pitch].map((degrees) => (degrees * Math.PI) / 180);
  const { sin, cos } = Math;
  const middle = colourSpace().ranges.map(([low, high]) => (low + high) / 2);
  const diagonal = Math.hypot(...colourSpace().ranges.map(([low, high]) => high - low));
  const scale = Math.min(width / 1.04, height / 0.95) / diagonal;
  const directions = [
    [cos(yaw), 0, sin(yaw)],
    [-sin(yaw) * sin(pitch), -cos(pitch), cos(yaw) * sin(pitch)],
    [-sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)],
  ];
  const [across, down, towards] = directions;
  const along = (way, point) =>
    scale *
    (way[0] * (point[0] - middle[0]) +
      way[1] * (point[1] - middle[1]) +
      way[2] * (point[2] - middle[2]));
  return {
    project: (point) => [
      width / 2 + along(across, point),
      height / 2 + along(down, point),
      along(towards, point),
    ],
    /** Move a colour across the screen, as far as the cube allows. */
    shifted: (point, x, y) =>
      point.map((value, axis) => {
        const step = (x * across[axis] + y * down[axis]) / scale;
        return axis < 3 ? clamp(value + step, ...colourSpace().ranges[axis]) : value;
      }),
  };
}

/** Thousands of dots are written straight into the pixels, far faster than drawing each. */
function drawDots({ context, ratio }, project) {
  const { data, frame } = shown;
  const { width, height } = canvas;
  if (image?.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    depths = new Float32Array(width * height);
  }
  const words = new Uint32Array(image.data.buffer).fill(0);
  depths.fill(-Infinity);
  const isLit = spotlight(frame);
  const inks = pointInks(data, frame, isLit);
  const typical = data.count / data.points.length;
  const unit = (ratio * theme.rem) / 16;
  data.points.forEach((colour, point) => {
    const [x, y, z] = project(colour);
    const depth = isLit?.(point) ? z + 1e4 : z;
    const side = Math.round(unit * Math.min(6, 1.5 + Math.sqrt(data.weights[point] / typical)));
    const [left, top] = [Math.round(x * ratio - side / 2), Math.round(y * ratio - side / 2)];
    for (let row = top; row < top + side; row++) {
      for (let index = row * width + left; index < row * width + left + side; index++) {
        if (depth < depths[index]) continue;
        depths[index] = depth;
        words[index] = inks[point];
      }
    }
  });
  context.putImageData(image, 0, 0);
}

function drawCube({ context }, project) {
  context.globalCompositeOperation = "destination-over";
  for (let bits = 0; bits < 8; bits++) {
    for (const bit of [1, 2, 4].filter((bit) => !(bits & bit))) {
      const edge = [cornerOf(bits), cornerOf(bits | bit)].map(project);
      strokePath(context, edge, theme["line-strong"], bits ? 0.5 : 1.5);
    }
  }
  context.globalCompositeOperation = "source-over";
  context.fillStyle = theme.muted;
  for (const [name, bits] of Object.entries(colourSpace().names)) {
    const [x, y] = project(cornerOf(bits, 12));
    context.fillText(name, x, y);
  }
}

function paint() {
  const surface = freshContext(canvas);
  if (!surface || shown.data.isPlane || !shown.frame) return;
  const { project } = camera(surface.width, surface.height);
  drawDots(surface, project);
  drawCube(surface, project);
  drawCenters(surface.context, shown.frame, shown.centers, project);
}

function turn(yaw, pitch) {
  adjust({ yaw: Math.round(yaw) % 360, pitch: Math.round(clamp(pitch, -90, 90)) });
}

const currentCamera = () => camera(canvas.clientWidth, canvas.clientHeight);
const centerAt = (place) => withinReach(shown.centers.map(currentCamera().project), place, 14);

function point(place) {
  if (!shown.frame) return;
  const cluster = centerAt(place);
  if (cluster !== undefined) return show({ focus: { cluster } });
  const point = withinReach(shown.data.points.map(currentCamera().project), place, 5);
  show({ focus: point === undefined ? null : { point } });
}

function drag([left, top]) {
  const cluster = centerAt([left, top]);
  if (cluster !== undefined && mayEditCenters()) {
    const center = shown.centers[cluster];
    return dragCenter(cluster, ([x, y]) => currentCamera().shifted(center, x - left, y - top));
  }
  const { yaw, pitch } = state;
  show({ focus: null });
  return {
    move: ([x, y]) =>
      turn(yaw + (x - left) * DEGREES_PER_PIXEL, pitch + (y - top) * DEGREES_PER_PIXEL),
  };
}

export function addCloud() {
  const arrow = ([x, y]) => turn(state.yaw + 10 * x, state.pitch + 10 * y);
  watchSize(canvas);
  listenForGestures(canvas, { point, drag, arrow });
  whenChanged(() => {
    const { frame, centers, focus, layout } = shown;
    return [frame, centers, focus, layout, comparison(), state.view, state.yaw, state.pitch];
  }, paint);
}
