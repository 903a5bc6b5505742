// What runs on every evaluate page.
import "./actions.js";
import "./answers.js";
import "./heat-map.js";
import "./importing.js";
import "./ticks.js";
