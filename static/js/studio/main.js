import "./composite.js";
import "./segment-picker.js";
import "./selection-display.js";
import "./settings-form.js";
import { selection } from "./selection.js";

selection.load();
