// All of the lab that needs no server but for its results. A saved lesson has this too.

import "../lib/menus.js";
import { addChart } from "./chart.js";
import { addCloud } from "./cloud.js";
import { listenToControls } from "./controls.js";
import { addFlatViews } from "./flat-views.js";
import { addGuide } from "./guide.js";
import { listenForKeys } from "./keys.js";
import { followLayout } from "./layout.js";
import { listenForSettings } from "./loading.js";
import { narrateSteps } from "./narration.js";
import { addPalette } from "./palette.js";
import { listenToPlayer } from "./player.js";
import { listenForPresenter } from "./presenter.js";
import { addQuestion } from "./question.js";
import { addRuns } from "./runs.js";
import { addTabs } from "./tabs.js";
import { addTree } from "./tree.js";
import { addViewMenus } from "./view-menu.js";

export function addViews() {
  // First, so that the others know when a result is out of date.
  listenForSettings();
  listenToControls();
  followLayout();
  listenToPlayer();
  listenForPresenter();
  listenForKeys();
  narrateSteps();
  addFlatViews();
  addCloud();
  addPalette();
  addChart();
  addTree();
  addRuns();
  addTabs();
  addViewMenus();
  addGuide();
  addQuestion();
}
