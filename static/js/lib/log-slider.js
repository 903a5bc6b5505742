// A slider on a logarithmic scale, tied to a number box.
import { clamp } from "./numbers.js";

const STEPS = 1000;

/** Link the slider to `box`. Returns a function that moves the slider to the box's value. */
export function tieLogSlider(slider, box) {
  const [least, isWhole] = [Number(box.min), box.step !== "any"];
  const span = Math.log(box.max / least);
  const follow = () => {
    slider.value = (Math.log(Math.max(1, box.valueAsNumber / least || 1)) / span) * STEPS;
    slider.ariaValueText = box.value;
  };
  const set = (value) => setNumber(box, isWhole ? Math.round(value) : Number(value.toPrecision(2)));
  Object.assign(slider, { min: 0, max: STEPS });
  slider.addEventListener("input", (event) => {
    event.stopPropagation();
    set(least * Math.exp((slider.value / STEPS) * span));
  });
  slider.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    set(isWhole ? box.valueAsNumber + step : box.valueAsNumber * 1.1 ** step);
  });
  box.addEventListener("input", follow);
  follow();
  return follow;
}

/** Set a number box, within its limits, as if it had been typed. */
export function setNumber(box, value) {
  const allowed = clamp(value, box.min, box.max);
  if (allowed === box.valueAsNumber) return;
  box.value = allowed;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}
