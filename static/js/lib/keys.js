/** Keys must not change the page behind a dialog, even once the focus has fallen out of it. */
export const isDialogOpen = () => Boolean(document.querySelector("dialog[open]"));

/** "undo" or "redo", if the key press means one of them. */
export function undoKey({ key, ctrlKey, metaKey, shiftKey }) {
  if (ctrlKey || metaKey) return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}
