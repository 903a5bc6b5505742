/** "undo" or "redo", if the key press means one of them. */
export function undoKey({ key, ctrlKey, metaKey, shiftKey }) {
  if (ctrlKey || metaKey) return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}
