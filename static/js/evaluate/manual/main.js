// Choosing one photo's segments by pointer or by the course's keys, and having them scored.
import { listenForCourseKeys } from "../../lib/course-keys.js";
import { runTask } from "../../lib/feedback.js";
import { requestJson } from "../../lib/http.js";
import { loadPicture, showPicture } from "../../lib/pictures.js";
import { saveInTurn } from "../../lib/saving.js";
import { HOVERED, Overlay, SELECTED } from "../../studio/overlay.js";
import { PieceMap } from "../../studio/piece-map.js";

const part = (name) => document.getElementById(`manual-${name}`);
const { url, taken } = document.getElementById("manual").dataset;
const takenLayer = new Overlay(document.getElementById("taken-layer"), SELECTED);
const currentLayer = new Overlay(document.getElementById("current-layer"), HOVERED);
const boxes = [];
const chosen = () => boxes.flatMap((box, label) => (box.checked ? [label] : []));
let map;
let outlines;
let current = null;
let scored = false;

function paint(layer, labels) {
  if (!labels.length) return layer.clear();
  const mask = new Uint8Array(map.width * map.height);
  for (const label of labels) map.fill(mask, { label }, 1);
  layer.paint(mask, map.width, map.height);
}

function setScored(value) {
  scored = value;
  part("key").hidden = !value;
  part("next").classList.toggle("primary", value);
  part("score").classList.toggle("primary", !value);
}

function showChoice() {
  setScored(false);
  part("result").textContent = "";
  part("picture").src = outlines.src;
  paint(takenLayer, chosen());
}

function saveChoice(signal) {
  const options = { method: "PUT", json: { segments: chosen() }, keepalive: true, signal };
  part("next").textContent = part("next").dataset.onward;
  return saveInTurn(() => requestJson(`${url}/choice`, options));
}

function changeChoice() {
  showChoice();
  runTask("Saving", part("score"), saveChoice);
}

function light(label) {
  if (label === current) return;
  current = label;
  paint(currentLayer, label === null || scored ? [] : [label]);
}

function take(label, taking) {
  boxes[label].checked = taking;
  changeChoice();
}

function stepTo(label) {
  if (scored) showChoice();
  light((label + boxes.length) % boxes.length);
  const state = boxes[current].checked ? "taken" : "not taken";
  part("announcer").textContent = `Segment ${current}, ${state}`;
  part("frame").focus();
}

function labelUnder({ clientX, clientY }) {
  const { left, top, width, height } = part("frame").getBoundingClientRect();
  return map.at((clientX - left) / width, (clientY - top) / height)?.label ?? null;
}

function score() {
  return runTask("Scoring", part("score"), async (signal) => {
    const choice = String(chosen());
    const { accuracy, best } = await saveChoice(signal);
    const errors = await loadPicture(`${url}/errors`, signal);
    if (choice !== String(chosen())) return;
    part("picture").src = errors.src;
    for (const layer of [takenLayer, currentLayer]) layer.clear();
    setScored(true);
    const verdict =
      accuracy < best ? `The best choice scores ${best.toFixed(3)}.` : "No choice does better.";
    part("result").textContent = `Accuracy ${accuracy.toFixed(3)}. ${verdict}`;
    part("next").focus();
  });
}

function addChips() {
  const count = map.labels.reduce((most, label) => Math.max(most, label), 0) + 1;
  for (let label = 0; label < count; label++) {
    const chip = document.getElementById("segment-template").content.firstChild.cloneNode(true);
    chip.lastChild.textContent = `Segment ${label}`;
    boxes.push(Object.assign(chip.firstChild, { checked: JSON.parse(taken).includes(label) }));
    for (const type of ["pointerenter", "focusin"]) chip.addEventListener(type, () => light(label));
    part("segments").append(chip);
  }
}

runTask("Segmenting", part("score"), async (signal) => {
  [outlines, map] = await Promise.all([
    loadPicture(`${url}/outlines`, signal),
    PieceMap.load(`${url}/segments`, signal),
  ]);
  const frame = part("frame");
  frame.style.setProperty("--aspect", map.width / map.height);
  showPicture(part("picture"), outlines);
  addChips();
  showChoice();
  frame.addEventListener("pointermove", (event) => light(labelUnder(event)));
  frame.addEventListener("pointerleave", () => light(null));
  frame.addEventListener("click", (event) => {
    const label = labelUnder(event);
    if (label !== null) take(label, !boxes[label].checked);
  });
  part("segments").addEventListener("change", changeChoice);
  part("score").addEventListener("click", score);
  listenForCourseKeys({
    current: () => (current === null ? null : { label: current }),
    step: stepTo,
    take: ({ label }, taking) => take(label, taking),
    finish: score,
  });
  frame.focus({ preventScroll: true });
});
