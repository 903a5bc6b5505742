// Pointing at segments and taking them: on the picture, in the strip, and by the course's keys.
import { listenForCourseKeys } from "../lib/course-keys.js";
import { chosen, frame, studio } from "./elements.js";
import { HOVERED, Overlay } from "./overlay.js";
import { selection } from "./selection.js";
import "./settings-form.js";
import { stage } from "./stage.js";

const CLICKABLE_VIEWS = ["outlines", "mean", "false"];
const strip = document.getElementById("result");
const overlay = new Overlay(document.getElementById("hover-layer"), HOVERED);
const chips = () => [...strip.querySelectorAll(".segment")];
let lit = null;

function light(region) {
  if (region?.label === lit?.label && region?.piece === lit?.piece) return;
  lit = region;
  for (const [label, chip] of chips().entries()) chip.classList.toggle("lit", label === lit?.label);
  if (!lit) return overlay.clear();
  const { map } = stage.result;
  overlay.paint(map.fill(new Uint8Array(map.width * map.height), lit, 1), map.width, map.height);
}

function choose(region, take) {
  const { map, settings } = stage.result;
  const which =
    region.piece === undefined ? { segments: [region.label] } : { pieces: [region.piece] };
  const operation = { action: take ? "take" : "remove", settings, ...which };
  selection.apply(operation, (mask) => map.fill(mask, region, take ? 1 : 0));
}

function pick(region, take) {
  if (chosen("scope") !== "split") return choose(region, take);
  selection.apply({ action: "split", segment: region.label, settings: stage.result.settings });
}

function regionUnder({ clientX, clientY }) {
  if (!CLICKABLE_VIEWS.includes(studio.dataset.view)) return null;
  const { left, top, width, height } = frame.getBoundingClientRect();
  const place = stage.result.map.at((clientX - left) / width, (clientY - top) / height);
  return place && (chosen("scope") === "piece" ? place : { ...place, piece: undefined });
}

/** The segment of the chip around `element`. Null if the strip is newer than the picture. */
function regionOfChip(element) {
  const label = Number(element.closest(".segment")?.dataset.label);
  return stage.result?.query === strip.firstElementChild?.dataset.query && label >= 0
    ? { label }
    : null;
}

function markChips() {
  if (!stage.result || !selection.mask) return;
  const coverage = stage.result.map.coverage(selection.mask, stage.result.k);
  for (const [label, chip] of chips().entries()) {
    // The screen's map and the full-size mask may disagree by a pixel along borders.
    chip.ariaPressed = coverage[label] > 0.9 ? "true" : coverage[label] > 0.1 ? "mixed" : "false";
  }
}

function stepTo(label) {
  stage.segment = (label + stage.result.k) % stage.result.k;
  const chip = chips()[stage.segment];
  light({ label: stage.segment });
  chip.parentElement.parentElement.scrollLeft =
    chip.parentElement.offsetLeft - strip.clientWidth / 2;
  const state = { true: "taken", mixed: "partly taken", false: "not taken" }[chip.ariaPressed];
  document.getElementById("announcer").textContent = `${chip.textContent.trim()}, ${state}`;
  frame.focus({ preventScroll: true });
  if (chosen("view") === "alone") stage.refresh();
}

async function finish() {
  light(null);
  await stage.choose("composite");
  document.getElementById("download").focus();
}

const resting = () => (chosen("view") === "alone" ? { label: stage.segment } : null);

frame.addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && stage.result) light(regionUnder(event) ?? resting());
});
frame.addEventListener("click", (event) => {
  if (!stage.result || !selection.mask) return;
  if (studio.dataset.view === "alone") return chips()[stage.segment].click();
  const region = regionUnder(event);
  if (region) pick(region, !selection.mask[region.index]);
});
strip.addEventListener("pointerover", ({ target, pointerType }) => {
  if (pointerType === "mouse" && stage.result) light(regionOfChip(target) ?? resting());
});
for (const element of [frame, strip]) {
  element.addEventListener("pointerleave", () => stage.result && light(resting()));
}
strip.addEventListener("click", ({ target }) => {
  const region = regionOfChip(target);
  if (!region) return;
  // In the view of one segment alone, the first click only switches to that segment.
  if (chosen("view") === "alone" && region.label !== stage.segment) stepTo(region.label);
  else pick(region, target.closest(".segment").ariaPressed !== "true");
});

stage.addEventListener(
  "shown",
  () => {
    const current = (focused) => lit ?? regionOfChip(focused);
    listenForCourseKeys({ current, step: stepTo, take: choose, finish });
  },
  { once: true },
);
selection.addEventListener("change", markChips);
stage.addEventListener("shown", () => {
  lit = { label: -1 };
  light(resting());
  markChips();
});
