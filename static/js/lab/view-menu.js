// Each view's menu: filling the screen with it, and saving it as a picture or an animation.

import { saveFile } from "../lib/download.js";
import { runTask } from "../lib/feedback.js";
import { request } from "../lib/http.js";
import { config, element, lab } from "./config.js";
import { pause, stepMilliseconds } from "./player.js";
import { isReady, show, shown } from "./shown.js";
import { snapshotOf } from "./snapshot.js";
import { adjust, change, onChange, state } from "./state.js";

const [PICTURE_SIDE, FRAME_SIDE] = [1920, 960];

const viewCalled = (name) => lab.querySelector(`[data-shows=${name}]`);
const asPng = (canvas) => new Promise((resolve) => canvas.toBlob(resolve));

function fileName(ending) {
  const input = state.input.startsWith("photo-") ? "photo" : state.input;
  return `${input}-${state.method}-${ending}`;
}

function savePicture(name) {
  return runTask("Saving the picture", element("stage"), async () => {
    if (shown.stale) throw new Error("Wait for the result, then save it.");
    const ending = `${name === "tab" ? state.tab : name}-step-${shown.frame?.step ?? 0}.png`;
    const png = await asPng(snapshotOf(viewCalled(name), PICTURE_SIDE));
    saveFile(new File([png], fileName(ending)));
  });
}

/** The steps that Play would show, thinned out after the first ones if there are too many. */
function stepsToShow({ next, last, stepOf }) {
  const end = stepOf({ k: state.k, step: last }) || last;
  const steps = [0];
  while (steps.at(-1) < end) steps.push(Math.min(next(steps.at(-1)), end));
  const early = config.mostFrames / 2;
  const every = Math.ceil((steps.length - early) / (early - 1));
  return steps.filter((step, index) => index < early || index % every === 0 || step === end);
}

function saveAnimation(name) {
  pause();
  return runTask("Making the animation", element("stage"), async (signal, task) => {
    if (!isReady()) throw new Error("Wait for the result, then save it.");
    const { timeline } = shown;
    const [steps, body, file] = [stepsToShow(timeline), new FormData(), fileName(`${name}.gif`)];
    const showStep = (step) => {
      const frame = timeline.frame(step);
      show({ frame, centers: frame.centers, focus: null });
      return frame;
    };
    try {
      for (const [index, step] of steps.entries()) {
        signal.throwIfAborted();
        if (shown.timeline !== timeline) throw new Error("The run changed, so it was not saved.");
        const caption = showStep(step).words.join(" ");
        body.append("frames", await asPng(snapshotOf(viewCalled(name), FRAME_SIDE, caption)));
        task.progress(index / steps.length);
      }
    } finally {
      if (shown.timeline === timeline) showStep(timeline.stepOf(state));
    }
    const url = `/api/lab/animation?milliseconds=${stepMilliseconds()}`;
    saveFile(new File([await (await request(url, { method: "POST", body, signal })).blob()], file));
  });
}

export const unfill = () => adjust({ full: "" });

export function addViewMenus() {
  const actions = {
    fill: (full) => change({ full, clusters: state.clusters }),
    picture: savePicture,
    animation: saveAnimation,
  };
  lab.addEventListener("click", ({ target }) => {
    const { action } = target.closest(".view-menu button")?.dataset ?? {};
    actions[action]?.(target.closest(".view-menu").dataset.view);
  });
  element("unfill").addEventListener("click", unfill);
  onChange(() => {
    element("unfill").hidden = !state.full;
  });
}
