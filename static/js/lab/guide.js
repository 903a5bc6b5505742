// Lessons: the list of parts, the current part's text, and the way to the parts beside it.

import { config, element, isOffline } from "./config.js";
import { setUp } from "./controls.js";
import { unfoldTab } from "./presenter.js";
import { address, adjust, onChange, settingsOf, state } from "./state.js";

const [guide, start, previous, next, end, picker] = [
  "guide",
  "start-lesson",
  "previous-part",
  "next-part",
  "end-lesson",
  "lesson-picker",
].map(element);

const lessonCalled = (id) => config.lessons.find((lesson) => lesson.id === id);
export const currentLesson = () => lessonCalled(state.lesson);
export const currentPart = () => currentLesson()?.parts[state.part - 1];
export const pickedLesson = () => lessonCalled(picker.value);

const settingsAt = (lesson, part) => ({
  ...settingsOf(lesson.parts[part - 1].query),
  lesson: lesson.id,
  part,
});

export function openPart(lesson, part) {
  if (!lesson.parts[part - 1]) return;
  setUp(settingsAt(lesson, part));
  // A part that names another tab is about what that tab shows.
  unfoldTab(state.tab !== "runs" || state.runs.includes("*"));
  scrollTo({ top: 0 });
}

/** Go on by `count` parts, if there are that many. From no part, one on is the first. */
export function movePart(count) {
  if (currentPart()) openPart(currentLesson(), state.part + count);
  else openPart(pickedLesson(), count);
}

function pointAt(link, lesson, part) {
  const exists = Boolean(lesson.parts[part - 1]);
  link.ariaDisabled = !exists;
  link.href = exists ? address(settingsAt(lesson, part)) : "#";
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openPart(lesson, part);
  };
}

function listParts() {
  const lesson = pickedLesson();
  const items = lesson.parts.map(({ title }, index) => {
    const link = Object.assign(document.createElement("a"), { textContent: title });
    link.ariaCurrent = lesson === currentLesson() && index + 1 === state.part ? "step" : null;
    pointAt(link, lesson, index + 1);
    const item = document.createElement("li");
    item.append(link);
    return item;
  });
  element("lesson-parts").replaceChildren(...items);
}

function showPart() {
  const [lesson, part] = [currentLesson(), currentPart()];
  guide.hidden = !part;
  start.hidden = Boolean(part);
  if (part) picker.value = lesson.id;
  listParts();
  if (!part) return;
  element("guide-title").textContent = /[.?!]$/.test(part.title) ? part.title : `${part.title}.`;
  element("guide-question").textContent = part.text;
  element("guide-count").textContent = `${state.part} of ${lesson.parts.length}`;
  pointAt(previous, lesson, state.part - 1);
  pointAt(next, lesson, state.part + 1);
}

export function listLessons(lessons, picked = picker.value) {
  config.lessons = lessons;
  picker.replaceChildren(...lessons.map(({ id, title }) => new Option(title, id)));
  if (lessonCalled(picked)) picker.value = picked;
  listParts();
}

export function addGuide() {
  let showing = null;
  listLessons(config.lessons);
  onChange(() => {
    // Writing the same words again would have a screen reader repeat them at every step.
    if (showing !== currentPart()) showPart();
    showing = currentPart();
  });
  picker.addEventListener("change", listParts);
  // Each of these buttons hides itself, so it passes the focus on.
  start.addEventListener("click", () => {
    movePart(1);
    next.focus();
  });
  end.hidden = isOffline;
  end.addEventListener("click", () => {
    adjust({ lesson: "", part: 0, show: "", contest: false, reveal: false });
    start.focus({ preventScroll: true });
  });
}
