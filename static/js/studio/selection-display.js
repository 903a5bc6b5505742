// Showing the selection on the picture, and the buttons that change it as a whole.
import { isDialogOpen, undoKey } from "../lib/keys.js";
import { frame, size, studio } from "./elements.js";
import { Overlay, SELECTED } from "./overlay.js";
import { selection } from "./selection.js";

const overlay = new Overlay(document.getElementById("selection-layer"), SELECTED);

function paint() {
  // Skip painting while the result hides the overlay, since it would only slow a click.
  if (!selection.state || (studio.dataset.showing ?? "photo") !== "photo") return;
  const { width, height } = selection.state.screen;
  if (selection.isEmpty) overlay.clear();
  else overlay.paint(selection.mask, width, height);
}

selection.addEventListener("change", paint);
frame.addEventListener("side-changed", paint);

selection.addEventListener("saved", () => {
  const { pixels, can_undo, can_redo, revision } = selection.state;
  const possible = { undo: can_undo, redo: can_redo, clear: pixels > 0 };
  for (const button of studio.querySelectorAll("[data-action]")) {
    // A button with `disabled` would lose the keyboard focus, so use `ariaDisabled`.
    button.ariaDisabled = possible[button.dataset.action] === false;
  }
  const share = (100 * pixels) / (size.width * size.height);
  document.getElementById("selection-summary").textContent = pixels
    ? `${share < 1 ? "Under 1" : Math.round(share)}% of the photo is selected.`
    : "Nothing is selected yet.";
  studio.dataset.revision = revision;
});

studio.addEventListener("click", ({ target }) => {
  const action = target.closest("[data-action]")?.dataset.action;
  if (action) selection.apply({ action });
});

document.addEventListener("keydown", (event) => {
  const action = undoKey(event);
  if (!action || isDialogOpen() || event.target.closest("[type=number], [type=text], textarea"))
    return;
  event.preventDefault();
  selection.apply({ action });
});
