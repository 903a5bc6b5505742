// A part's multiple-choice question: choosing, the class's tally, and the right answer.

import { element, fromTemplate } from "./config.js";
import { currentLesson, currentPart } from "./guide.js";
import { adjust, onChange, state } from "./state.js";

const [box, list, reveal] = ["question", "choices", "reveal"].map(element);
const chosen = new Map();
let tallies = null;

const isLed = () => state.follow && element("following")?.hidden === false;

/** The server's name for the current part. */
export const partName = () => `${state.lesson}/${currentLesson().revision}/${state.part}`;

function showQuestion() {
  const choices = currentPart()?.choices ?? [];
  box.hidden = !choices.length;
  if (!choices.length) return;
  while (list.children.length > choices.length) list.lastChild.remove();
  while (list.children.length < choices.length) list.append(fromTemplate("choice-template"));
  const votes = tallies?.[partName()] ?? {};
  const total = Object.values(votes).reduce((sum, count) => sum + count, 0);
  choices.forEach(({ text, right }, index) => {
    const button = list.children[index];
    const [words, mark, count] = button.children;
    words.textContent = text;
    mark.textContent = state.reveal && right ? "✓ Right" : "";
    count.textContent = total ? (votes[index] ?? 0) : "";
    button.ariaPressed = chosen.get(partName()) === index;
    button.style.setProperty("--share", `${(100 * (votes[index] ?? 0)) / (total || 1)}%`);
  });
  // Those who follow see the answer when the teacher shows it.
  reveal.hidden = state.reveal || isLed() || !choices.some(({ right }) => right);
}

export function showTallies(all) {
  tallies = all;
  showQuestion();
}

/** The question fires "chosen" with the number of an answer. */
export function addQuestion() {
  onChange(showQuestion);
  reveal.addEventListener("click", () => adjust({ reveal: true }));
  list.addEventListener("click", ({ target }) => {
    const index = [...list.children].indexOf(target.closest("button"));
    if (index < 0) return;
    chosen.set(partName(), index);
    showQuestion();
    box.dispatchEvent(new CustomEvent("chosen", { detail: index }));
  });
}
