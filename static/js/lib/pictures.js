// Loading a picture out of sight, so that the old one stays until the new one is ready.
import { request } from "./http.js";

export async function loadPicture(url, signal) {
  const blob = await (await request(url, { signal })).blob();
  const picture = new Image();
  picture.src = URL.createObjectURL(blob);
  await picture.decode();
  if (signal?.aborted) URL.revokeObjectURL(picture.src);
  signal?.throwIfAborted();
  return picture;
}

/** Show a loaded picture in `element`, and free the one that it showed before. */
export function showPicture(element, picture) {
  URL.revokeObjectURL(element.src);
  element.src = picture.src;
}

/** Give a workbench's frame, and the stage round it, a picture's shape. */
export function setAspect(frame, aspect) {
  for (const element of [frame, frame.parentElement]) element.style.setProperty("--aspect", aspect);
}
