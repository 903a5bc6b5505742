// The large view's two sides: the photo with its selection, and the finished picture.
import { finish } from "../lib/finish.js";
import { setAspect } from "../lib/pictures.js";
import { chosen, frame, size, studio } from "../studio/elements.js";
import { HOVERED, Overlay } from "../studio/overlay.js";
import { selection } from "../studio/selection.js";

const composite = document.getElementById("composite");
const result = document.getElementById("result");
const pending = new Overlay(document.getElementById("pending-layer"), HOVERED);
let shown = null; // the shown result's mask and aspect ratio, and whether the subject was moved

export const showsResult = () => studio.dataset.showing !== "photo";
/** True if the subject was moved or scaled, so points in the result do not match the photo. */
export const showsOtherLayout = () => studio.dataset.showing === "other layout";

export function show(side) {
  studio.querySelector(`[name="showing"][value="${side}"]`).checked = true;
  studio.dispatchEvent(new Event("change"));
}

function laysOut({ canvas, margin, portrait, zoom, shift }) {
  return canvas !== null || margin !== null || portrait || zoom !== 1 || shift.some(Boolean);
}

/** Make dragging move the subject, even if it has not been moved yet. */
export function beginMoving() {
  if (shown) shown.moved = true;
  show("after");
  frame.focus({ preventScroll: true });
}

function arrange() {
  const after = shown && !selection.isEmpty && chosen("showing") === "after";
  const showing = after ? (shown.moved ? "other layout" : "result") : "photo";
  setAspect(frame, showing === "other layout" ? shown.aspect : size.width / size.height);
  if (showing === studio.dataset.showing) return;
  studio.dataset.showing = showing;
  frame.dispatchEvent(new Event("side-changed"));
}

/** Soft edges take a moment to compute, so highlight what a click changed until they arrive. */
function markChange() {
  const { width, height } = selection.state.screen;
  if (studio.dataset.showing !== "result") return pending.clear();
  const changed = new Uint8Array(selection.mask);
  for (let index = 0; index < changed.length; index++) changed[index] ^= shown.mask[index];
  pending.paint(changed, width, height);
}

document.addEventListener("composite-shown", ({ detail: picture }) => {
  const onPicture = /^(sample|image):/.test(chosen("background"));
  shown = picture && {
    mask: selection.mask,
    moved: (onPicture && finish.frame === "background") || laysOut(finish),
    aspect: picture.naturalWidth / picture.naturalHeight,
  };
  if (picture) result.src = composite.src;
  pending.clear();
  arrange();
});
selection.addEventListener("change", () => {
  arrange();
  markChange();
});
studio.addEventListener("change", ({ target }) => {
  // After choosing a background or a finish, the user wants to see the result.
  if (target.closest("#backgrounds, #finish, #looks, #layout") || target.value === "refine")
    show("after");
  // The tools use the photo's coordinates, so show the photo if the subject was moved.
  if (target.matches('[name="polarity"], [name="tool"]:not([value="pan"])') && shown?.moved) {
    show("before");
  }
  arrange();
});
arrange();
