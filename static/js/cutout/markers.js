// A marker for each click that is still in effect. Pressing a marker undoes its click.
import { frame } from "../studio/elements.js";
import { selection } from "../studio/selection.js";
import { placeAt } from "./viewport.js";

const markers = document.getElementById("markers");
const template = document.getElementById("marker-template").content.firstElementChild;

function marker({ step, point, keep }) {
  const button = template.cloneNode(true);
  button.classList.add(keep ? "keep" : "remove");
  button.title = `Take back this ${keep ? "keep" : "remove"} click`;
  button.addEventListener("click", ({ detail: presses }) => {
    // Handle only keyboard and scripted clicks here. Browsers move a tap to the nearest button, so
    // pointers use `markerAt` instead.
    if (presses) return;
    button.remove();
    frame.focus();
    selection.apply({ action: "forget", step });
  });
  placeAt(button, point);
  return button;
}

export function markerAt(clientX, clientY) {
  return [...markers.children].reverse().find((button) => {
    const { x, y, width } = button.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + width / 2 - clientY) <= width / 2;
  });
}

selection.addEventListener("saved", () => {
  markers.replaceChildren(...selection.state.clicks.map(marker));
});
