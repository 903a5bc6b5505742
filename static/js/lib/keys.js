/** Key handlers check this, so that they never change the page behind an open dialog. */
export const isDialogOpen = () => Boolean(document.querySelector("dialog[open]"));

/** "undo" or "redo", if the key press means one of them. */
export function undoKey({ key, ctrlKey, metaKey, shiftKey }) {
  if (ctrlKey || metaKey) return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}
