// The course's keys for choosing segments: ← and → step, T takes, R removes, Enter finishes.
import { isDialogOpen } from "./keys.js";

/** `current()` returns the highlighted region, if any. `step` gets a label that may be out of
 * range, and must wrap it around. */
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
    // Leave the arrow keys to a radio button or slider only if it has keyboard focus.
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
