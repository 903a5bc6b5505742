// A small picture of a run's result.
import { pointInks } from "./inks.js";
import { paintPixels } from "./picture.js";
import { drawDots } from "./plane.js";

const SIDE = 240;

export function paintThumbnail(canvas, data, frame) {
  const scale = SIDE / Math.max(data.width, data.height);
  const [width, height] = [data.width, data.height].map((side) => Math.ceil(side * scale));
  const context = Object.assign(canvas, { width, height }).getContext("2d");
  if (data.isPlane) drawDots({ context, width }, data, frame);
  else context.drawImage(paintPixels(data, pointInks(data, frame)), 0, 0, width, height);
}
