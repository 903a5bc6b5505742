// What both of the studio's modes do.
import { setAspect } from "../lib/pictures.js";
import { listenForSaving } from "../lib/save-dialog.js";
import "./composite.js";
import { frame, size } from "./elements.js";
import "./selection-display.js";

setAspect(frame, size.width / size.height);
listenForSaving();
