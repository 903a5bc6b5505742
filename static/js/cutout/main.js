// The studio's Cut out mode.
import { selection } from "../studio/selection.js";
import "../studio/shared.js";
import "./detail.js";
import "./gestures.js";
import { guessIfNew } from "./guess.js";
import "./keyboard.js";
import "./markers.js";
import { prepareModel } from "./model.js";

await selection.load();
await guessIfNew();
document.addEventListener("composite-shown", prepareModel, { once: true });
