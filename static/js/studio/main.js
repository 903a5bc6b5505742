// The studio's Segment mode.
import "./segment-picker.js";
import { chosen } from "./elements.js";
import { selection } from "./selection.js";
import "./shared.js";
import { stage } from "./stage.js";

document.getElementById("views").addEventListener("change", () => stage.refresh());
document.addEventListener("composite-changed", () => {
  if (chosen("view") === "composite") stage.refresh();
});
selection.load();
