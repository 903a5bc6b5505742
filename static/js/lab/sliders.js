// The sliders for k and for the bandwidth, each with its number box.

import { showError } from "../lib/feedback.js";
import { tieLogSlider } from "../lib/log-slider.js";
import { element } from "./config.js";
import { setUp } from "./controls.js";
import { LAST_STEP, onChange, state } from "./state.js";

function addSlider(name, title) {
  const box = element(name);
  const followBox = tieLogSlider(element(`${name}-slider`), box);

  function follow() {
    // What is being typed or dragged is left alone.
    if (box.valueAsNumber === state[name]) return;
    if (!box.validity.valid && document.activeElement === box) return;
    box.value = state[name];
    followBox();
  }

  box.addEventListener("input", () => {
    const tooLarge = box.validity.rangeOverflow;
    if (tooLarge) box.value = box.max;
    if (box.validity.valid) setUp({ [name]: box.valueAsNumber }, LAST_STEP, name);
    if (tooLarge)
      showError(box, new Error(`${title} can be at most ${box.max}, which is now shown.`));
  });
  box.addEventListener("change", () => box.reportValidity());
  box.addEventListener("blur", follow);
  onChange(follow);
}

export function addSliders() {
  addSlider("k", "k");
  addSlider("bandwidth", "The bandwidth");
}
