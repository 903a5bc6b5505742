// Painting a picture from the colour of each of its points.
import { clamp } from "../lib/numbers.js";
import { ringedDot, theme } from "./canvas.js";
import { drawMarkers } from "./centers.js";
import { startingPlaces } from "./editing.js";
import { ownColour, pointInks, spotlight } from "./inks.js";
import { shown } from "./shown.js";

const buffer = document.createElement("canvas");
let image;

/** A canvas of the picture's own size, which the next call paints over. */
export function paintPixels({ width, height, members }, inks) {
  if (image?.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(buffer, { width, height });
  }
  const words = new Uint32Array(image.data.buffer);
  for (let pixel = 0; pixel < words.length; pixel++) words[pixel] = inks[members[pixel]];
  buffer.getContext("2d").putImageData(image, 0, 0);
  return buffer;
}

/** The original, or `frame` in its clusters' colours. */
export function drawPicture({ context, width, height }, frame, isOriginal) {
  const { data, focus } = shown;
  const isLit = spotlight(frame);
  const scaled = ([x, y]) => [((x + 0.5) * width) / data.width, ((y + 0.5) * height) / data.height];
  // A marker on the very edge would lose its number.
  const margin = 0.7 * theme.rem;
  const inside = ([x, y]) => [clamp(x, margin, width - margin), clamp(y, margin, height - margin)];
  const isStart = !isOriginal && !frame.labels;
  const cover = (picture) => context.drawImage(picture, 0, 0, width, height);
  const painted = () => paintPixels(data, pointInks(data, frame, isLit));

  if (isOriginal || !frame.labels) {
    context.imageSmoothingQuality = "medium"; // the original may be shrunk a long way
    cover(data.original);
    context.globalCompositeOperation = "destination-in";
    if (isLit) cover(painted());
  } else {
    cover(painted());
  }
  if (isStart) {
    // Nothing is assigned yet: the picture goes pale, under the pixels that the centres start on.
    context.fillStyle = "#0007";
    context.fillRect(0, 0, width, height);
  }
  context.globalCompositeOperation = "source-over";
  if (isStart) drawMarkers(context, frame, startingPlaces().map(scaled).map(inside));
  if (focus?.place) ringedDot(context, scaled(focus.place), 4, ownColour(focus.point));
}
