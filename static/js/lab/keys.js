// The keys that drive the lab from across the room.
import { rerun } from "./controls.js";
import { movePart } from "./guide.js";
import { seek, stepBy, togglePlaying } from "./player.js";
import { isPresenting, present } from "./presenter.js";
import { LAST_STEP, state } from "./state.js";
import { unfill } from "./view-menu.js";

const KEYS = {
  " ": togglePlaying,
  ArrowLeft: () => stepBy(-1),
  ArrowRight: () => stepBy(1),
};
// These scroll the page or are typed, unless it is being presented.
const PRESENTER_KEYS = {
  ArrowUp: () => stepBy(-1),
  ArrowDown: () => stepBy(1),
  Home: () => seek(0),
  End: () => seek(LAST_STEP),
  r: rerun,
  n: () => movePart(1),
  p: () => movePart(-1),
};
// A clicker must work whatever has the focus.
const CLICKER_KEYS = {
  PageUp: () => stepBy(-1),
  PageDown: () => stepBy(1),
  Escape: () => present(false),
};

function actionFor({ key, target }) {
  if (target.closest("dialog")) return null;
  if (key === "Escape" && state.full) return unfill;
  if (isPresenting() && CLICKER_KEYS[key]) return CLICKER_KEYS[key];
  if (target.matches("select, textarea")) return null;
  // The other inputs have a use for space and the arrows, but none for letters.
  if (target.matches("input") && !/^[a-z]$/.test(key)) return null;
  if (key === " " && target.matches("button, summary")) return null;
  return KEYS[key] ?? (isPresenting() && PRESENTER_KEYS[key]);
}

/** A control that was worked with the mouse hands the keys back to the player. */
function releaseClickedControls() {
  let byPointer = false;
  for (const name of ["pointerdown", "keydown"]) {
    document.addEventListener(name, () => {
      byPointer = name === "pointerdown";
    });
  }
  for (const name of ["click", "change"]) {
    document.addEventListener(name, ({ target }) => {
      const isDone = name === "change" || target.closest("button, summary, [type=radio]");
      if (isPresenting() && byPointer && isDone) document.activeElement.blur();
    });
  }
}

export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  releaseClickedControls();
}
