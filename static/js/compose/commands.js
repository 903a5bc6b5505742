// The buttons and keys that change the active layer.
import { composition, frame } from "./composition.js";

const tools = document.getElementById("layer-tools");
const placement = () => composition.active.placement;
const nudge = (name, step) => () => composition.place({ [name]: placement()[name] + step });
const resize = (factor) => () => composition.place({ height: placement().height * factor });
const toggle = (name) => () => composition.place({ [name]: !placement()[name] });

const COMMANDS = {
  forward: () => composition.reorder(1),
  backward: () => composition.reorder(-1),
  undo: () => composition.undo(),
  delete() {
    const { id, origin } = composition.active;
    if (!confirm(`Delete the layer ${origin.name}?`)) return;
    composition.rebuild("Deleting", `/layers/${id}`, { method: "DELETE" });
  },
};
const KEYS = {
  ArrowLeft: nudge("x", -0.01),
  ArrowRight: nudge("x", 0.01),
  ArrowUp: nudge("y", -0.01),
  ArrowDown: nudge("y", 0.01),
  "[": nudge("rotation", -5),
  "]": nudge("rotation", 5),
  "+": resize(1.05),
  "=": resize(1.05),
  "-": resize(1 / 1.05),
  f: toggle("flip"),
  PageUp: COMMANDS.forward,
  PageDown: COMMANDS.backward,
  Delete: COMMANDS.delete,
  Backspace: COMMANDS.delete,
};

tools.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-command], [data-toggle]");
  if (!button || button.ariaDisabled === "true") return;
  (COMMANDS[button.dataset.command] ?? toggle(button.dataset.toggle))();
  composition.save();
});
frame.addEventListener("focusin", ({ target }) => composition.activate(target.dataset.layer));
document.addEventListener("keydown", (event) => {
  if (!composition.active || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(event.key in KEYS) || event.target.closest("input, dialog")) return;
  event.preventDefault();
  KEYS[event.key]();
});
// Saving on release makes a held key one step to undo.
document.addEventListener("keyup", () => composition.save());

composition.addEventListener("change", () => {
  for (const button of tools.querySelectorAll("[data-command], [data-toggle]")) {
    const { command, toggle: name } = button.dataset;
    button.ariaDisabled = command === "undo" ? !composition.canUndo : !composition.active;
    if (name) button.ariaPressed = Boolean(composition.active?.placement[name]);
  }
});
