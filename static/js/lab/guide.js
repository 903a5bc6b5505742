// The lesson's guide: the current part's question, and the way to the parts beside it.
import { adjust, onChange, state } from "./state.js";

const element = (id) => document.getElementById(id);
const parts = [...element("lesson-parts").querySelectorAll("a")];
const [guide, start, previous, next, end] = [
  "guide",
  "start-lesson",
  "previous-part",
  "next-part",
  "end-lesson",
].map(element);

/** Go on by `count` parts, if there are that many. From no part, one on is the first. */
export const movePart = (count) => parts[state.lesson - 1 + count]?.click();

function pointAt(link, part) {
  link.ariaDisabled = !part;
  link.href = (part ?? parts[state.lesson - 1]).href;
}

function showPart() {
  const index = state.lesson - 1;
  const part = parts[index];
  guide.hidden = !part;
  start.hidden = Boolean(part);
  for (const link of parts) link.ariaCurrent = link === part ? "step" : null;
  if (!part) return;
  element("guide-title").textContent = `${part.textContent}.`;
  element("guide-question").textContent = part.dataset.question;
  element("guide-count").textContent = `${state.lesson} of ${parts.length}`;
  pointAt(previous, parts[index - 1]);
  pointAt(next, parts[index + 1]);
}

export function addGuide() {
  let showing;
  onChange(() => {
    // Writing the same words again would have a screen reader repeat them at every step.
    if (showing !== state.lesson) showPart();
    showing = state.lesson;
  });
  // Each of these buttons hides itself, so it passes the focus on.
  start.addEventListener("click", () => {
    movePart(1);
    next.focus();
  });
  end.addEventListener("click", () => {
    adjust({ lesson: 0 });
    start.focus({ preventScroll: true });
  });
}
