// The course's keys for choosing segments: ← and → step, T takes, R removes, Enter finishes.
import { isDialogOpen } from "./keys.js";

/** `current()` is the region that is lit, if any. `step` gets a label, which it must wrap round. */
export function listenForCourseKeys({ current, step, take, finish }) {
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (
      isDialogOpen() ||
      target.closest(".menu[open], select, textarea, [type=number], [type=text]")
    )
      return;
    const [region, direction] = [current(target), { ArrowLeft: -1, ArrowRight: 1 }[key]];
    // A control that was only clicked should not swallow the arrows.
    if (direction && !target.matches(":is([type=radio], [type=range]):focus-visible")) {
      step(region ? region.label + direction : Math.min(direction, 0));
    } else if (/^[tr]$/i.test(key) && region) {
      take(region, key.toLowerCase() === "t");
    } else if (key === "Enter" && !target.matches("button, a, summary")) {
      finish();
    } else {
      return;
    }
    event.preventDefault();
  });
}
