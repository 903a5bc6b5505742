// Showing what a learned click would change, under the pointer or the keyboard's cross.
import { requestJson } from "../lib/http.js";
import { api, chosen, frame, studio } from "../studio/elements.js";
import { HOVERED, Overlay } from "../studio/overlay.js";
import { expand, selection } from "../studio/selection.js";
import { answersAtOnce } from "./model.js";
import { showsOtherLayout } from "./result.js";
import { smartClick } from "./tools.js";
import { photoPoint } from "./viewport.js";

const overlay = new Overlay(document.getElementById("hover-layer"), HOVERED);
let wanted = null;
let hidings = 0;
let asking = false;

/** Send one request at a time, for the newest position, so that requests do not pile up. */
async function ask() {
  asking = true;
  while (wanted) {
    const [json, before] = [wanted, hidings];
    wanted = null;
    // Ignore a failed preview. A real click would report the error.
    const change = await requestJson(`${api}/selection/preview`, { method: "POST", json }).catch(
      () => null,
    );
    if (change && before === hidings) overlay.paint(expand(change), change.width, change.height);
  }
  asking = false;
}

export function previewAt(point) {
  if (chosen("tool") !== "smart" || !answersAtOnce() || showsOtherLayout()) return;
  wanted = smartClick([point]);
  if (!asking) ask();
}

function hide() {
  wanted = null;
  hidings += 1;
  overlay.clear();
}

frame.addEventListener("pointermove", ({ buttons, target, clientX, clientY }) => {
  if (buttons || target.closest(".marker")) hide();
  else previewAt(photoPoint(clientX, clientY));
});
for (const type of ["pointerdown", "pointerleave", "blur"]) frame.addEventListener(type, hide);
studio.addEventListener("change", hide);
selection.addEventListener("change", hide);
