import { addCloud } from "./cloud.js";
import { listenToControls } from "./controls.js";
import { addFlatViews } from "./flat-views.js";
import { addJChart } from "./j-chart.js";
import { listenForSettings } from "./loading.js";
import { narrateSteps } from "./narration.js";
import { addPalette } from "./palette.js";
import { listenToPlayer } from "./player.js";
import { listenForPresenter } from "./presenter.js";
import { addRuns } from "./runs.js";
import { adjust } from "./state.js";
import { addTabs } from "./tabs.js";
import { addTree } from "./tree.js";

// First, so that the others know when a result is out of date.
listenForSettings();
listenToControls();
listenToPlayer();
listenForPresenter();
narrateSteps();
addFlatViews();
addCloud();
addPalette();
addJChart();
addTree();
addRuns();
addTabs();
adjust({});
