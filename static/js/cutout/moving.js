// Moving the subject on its canvas, by dragging the result or with the arrow keys.
import { changeFinish, finish } from "../lib/finish.js";
import { clamp } from "../lib/numbers.js";
import { frame } from "../studio/elements.js";
import { beginMoving } from "./result.js";

const result = document.getElementById("result");
let unseen = [0, 0]; // the move that the loaded picture lacks, as fractions of the canvas
let stored = [0, 0]; // the part of `unseen` that has been sent to the server

/** Shift the picture at once. The server's picture replaces it after the move is saved. */
export function drag(across, down) {
  const { width, height } = frame.getBoundingClientRect();
  unseen = [unseen[0] + across / width, unseen[1] + down / height];
  show();
}

export function drop() {
  const shift = finish.shift.map((at, axis) => clamp(at + unseen[axis] - stored[axis], -1, 1));
  stored = unseen;
  if (shift.some((at, axis) => at !== finish.shift[axis])) changeFinish({ shift });
}

function show() {
  frame.classList.toggle("moving", unseen.some(Boolean));
  result.style.translate = unseen.map((share) => `${100 * share}%`).join(" ");
}

document.addEventListener("composite-shown", () => {
  unseen = unseen.map((share, axis) => share - stored[axis]);
  stored = [0, 0];
  show();
});
document.getElementById("move-subject").addEventListener("click", beginMoving);
document.getElementById("put-back").addEventListener("click", () => {
  changeFinish({ zoom: 1, shift: [0, 0] });
});
