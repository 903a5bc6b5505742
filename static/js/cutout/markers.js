// A marker for each click that stands. Pressing one takes that click back.
import { frame } from "../studio/elements.js";
import { selection } from "../studio/selection.js";
import { placeAt } from "./viewport.js";

const template = document.getElementById("marker-template").content.firstElementChild;

function marker({ step, point, keep }) {
  const button = template.cloneNode(true);
  button.classList.add(keep ? "keep" : "remove");
  button.title = `Take back this ${keep ? "keep" : "remove"} click`;
  button.addEventListener("click", () => {
    button.remove();
    frame.focus();
    selection.apply({ action: "forget", step });
  });
  placeAt(button, point);
  return button;
}

selection.addEventListener("saved", () => {
  document.getElementById("markers").replaceChildren(...selection.state.clicks.map(marker));
});
