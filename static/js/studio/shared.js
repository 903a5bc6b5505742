// What both of the studio's modes do.
import { setAspect } from "../lib/pictures.js";
import { listenForSaving } from "../lib/save-dialog.js";
import "./composite.js";
import { frame, size, studio } from "./elements.js";
import "./selection-display.js";

// Back and reload return to this mode, even if another has been chosen since.
if (!location.search) history.replaceState(null, "", `?mode=${studio.dataset.mode}`);
setAspect(frame, size.width / size.height);
listenForSaving();
