// Loading full-size pixels for the visible area when it is shown larger than its preview.
import { showError } from "../lib/feedback.js";
import { latestOnly } from "../lib/http.js";
import { loadPicture, showPicture } from "../lib/pictures.js";
import { api, frame, size } from "../studio/elements.js";
import { showsOtherLayout, showsResult } from "./result.js";
import { cornersInView, placeAt, zoomFactor } from "./viewport.js";

const ofPhoto = document.getElementById("detail");
const ofResult = document.getElementById("result-detail");
const nextSignal = latestOnly();

function addressOf(box) {
  const query = (name, values) => values.map((value) => `${name}=${value}`).join("&");
  if (!showsResult()) return `${api}/preview?${query("box", box)}`;
  const shares = box.map((side, index) => side / (index % 2 ? size.height : size.width));
  return `${api}/exports/composite/detail?${query("part", shares)}`;
}

async function load() {
  const signal = nextSignal();
  const hasMore = size.width > document.getElementById("picture").naturalWidth;
  // A portrait crop of a small head uses few of the preview's pixels, so it looks blurred.
  const isCoarse = document.getElementById("result").naturalWidth < 0.8 * frame.clientWidth;
  const isZoomed = zoomFactor() > 1;
  const needed = showsOtherLayout() ? isZoomed || (isCoarse && hasMore) : isZoomed && hasMore;
  for (const one of [ofPhoto, ofResult]) one.hidden ||= !needed;
  if (!needed) return;
  const detail = showsResult() ? ofResult : ofPhoto;
  const [[left, top], last] = cornersInView();
  const [right, bottom] = last.map((at) => at + 1);
  try {
    showPicture(detail, await loadPicture(addressOf([left, top, right, bottom]), signal));
    placeAt(detail, [left - 0.5, top - 0.5]);
    detail.style.width = `${(100 * (right - left)) / size.width}%`;
    detail.style.height = `${(100 * (bottom - top)) / size.height}%`;
    detail.hidden = false;
  } catch (error) {
    showError(frame, error);
  }
}

frame.addEventListener("rested", load);
document.addEventListener("composite-shown", () => {
  ofResult.hidden = true;
  if (showsResult()) load();
});
