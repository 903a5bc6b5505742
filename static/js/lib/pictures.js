// Loading a picture off screen, so that the old one stays until the new one is ready.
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

/** Hide pictures that fail to load, and load them again once the server answers. */
export function mendBrokenPictures() {
  async function mend(picture) {
    const { src } = picture;
    const failedTwice = picture.dataset.broken === src;
    picture.dataset.broken = src;
    if (failedTwice || src.startsWith("blob:")) return;
    const answer = await request(src).catch(() => null);
    if (answer && picture.src === src) picture.src = src;
  }

  const listen = (type, act) =>
    document.addEventListener(type, ({ target }) => target.matches?.("img") && act(target), true);
  listen("error", mend);
  listen("load", (picture) => picture.removeAttribute("data-broken"));
  for (const picture of document.images) {
    if (picture.currentSrc && picture.complete && !picture.naturalWidth) mend(picture);
  }
}

/** Give a workbench's frame, and the stage round it, a picture's shape. */
export function setAspect(frame, aspect) {
  for (const element of [frame, frame.parentElement]) element.style.setProperty("--aspect", aspect);
}
