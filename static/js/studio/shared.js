// What both of the studio's modes do.
import { setAspect } from "../lib/pictures.js";
import { listenForSaving } from "../lib/save-dialog.js";
import "./composite.js";
import { frame, size } from "./elements.js";
import "./other-tabs.js";
import "./selection-display.js";

const YEAR_IN_SECONDS = 365 * 24 * 3600;

document.getElementById("modes").addEventListener("click", ({ target }) => {
  if (!target.dataset.mode) return;
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore is withheld on plain HTTP
  document.cookie = `mode=${target.dataset.mode}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
});
setAspect(frame, size.width / size.height);
listenForSaving();
