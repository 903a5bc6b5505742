// The studio's Cut out mode.
import { selection } from "../studio/selection.js";
import "../studio/shared.js";
import "./gestures.js";
import "./keyboard.js";
import "./markers.js";
import { prepareModel } from "./model.js";

await selection.load();
if (selection.state?.begun === false) await selection.apply({ action: "guess" });
prepareModel();
