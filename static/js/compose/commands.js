// The buttons and keys that change the active layer.
import { isDialogOpen, undoKey } from "../lib/keys.js";
import { composition, frame } from "./composition.js";

const tools = document.getElementById("layer-tools");
const placement = () => composition.active.placement;
const nudge = (name, step) => () => composition.place({ [name]: placement()[name] + step });
const resize = (factor) => () => composition.place({ height: placement().height * factor });
const toggle = (name) => () => composition.place({ [name]: !placement()[name] });

const COMMANDS = {
  forward: () => composition.reorder(1),
  backward: () => composition.reorder(-1),
  undo: () => composition.move("undo"),
  redo: () => composition.move("redo"),
  delete() {
    composition.deleteLayer(composition.active.id);
    // The deleted layer may have had the focus. Move it to Undo, in case this was a mistake.
    tools.querySelector('[data-command="undo"]').focus();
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

function commandFor(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey) return COMMANDS[undoKey(event)];
  return composition.active && !altKey ? KEYS[key] : null;
}

tools.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-command], [data-toggle]");
  if (!button || button.ariaDisabled === "true") return;
  (COMMANDS[button.dataset.command] ?? toggle(button.dataset.toggle))();
  composition.save();
});
frame.addEventListener("focusin", ({ target }) => composition.activate(target.dataset.layer));
document.addEventListener("keydown", (event) => {
  const [command, isUndo] = [commandFor(event), undoKey(event)];
  if (
    !command ||
    isDialogOpen() ||
    event.target.closest(isUndo ? "textarea" : "input, select, textarea")
  )
    return;
  event.preventDefault();
  if (!(event.repeat && command === COMMANDS.delete)) command();
});
// Saving on release makes a held key one step to undo.
document.addEventListener("keyup", () => composition.save());

composition.addEventListener("change", () => {
  for (const button of tools.querySelectorAll("[data-command], [data-toggle]")) {
    const { command, toggle: name } = button.dataset;
    button.ariaDisabled = !(composition.state[`can_${command}`] ?? composition.active);
    if (name) button.ariaPressed = Boolean(composition.active?.placement[name]);
  }
});
