// The studio's Cut out mode.
import { selection } from "../studio/selection.js";
import "../studio/shared.js";
import "./gestures.js";
import "./keyboard.js";
import "./markers.js";

await selection.load();
if (selection.state?.revision === 0) selection.apply({ action: "guess" });
