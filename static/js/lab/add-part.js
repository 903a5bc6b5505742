// Adding what the lab shows to one's own lesson, as a part.

import { runTask } from "../lib/feedback.js";
import { requestJson } from "../lib/http.js";
import { oneAtATime } from "../lib/saving.js";
import { config, element, lab } from "./config.js";
import { listLessons, pickedLesson } from "./guide.js";
import { pause } from "./player.js";
import { address, adjust, state } from "./state.js";

const dialog = element("add-part");
const form = dialog.querySelector("form");
const { target, lessonTitle, shows, contest } = form.elements;
const NEW = "";

function followTarget() {
  lessonTitle.closest("label").hidden = lessonTitle.disabled = target.value !== NEW;
}

function open() {
  pause();
  const own = config.lessons.filter((lesson) => lesson.own);
  target.replaceChildren(
    ...own.map(({ id, title }) => new Option(title, id)),
    new Option("A new lesson", NEW),
  );
  if (own.length) target.value = (pickedLesson().own ? pickedLesson() : own.at(-1)).id;
  for (const box of shows) {
    const view = lab.querySelector(`[data-shows=${box.value}]`);
    box.closest("label").hidden = box.disabled = "for" in view.dataset && view.matches(".away");
  }
  contest.closest("label").hidden = contest.disabled = state.method !== "kmeans";
  followTarget();
  dialog.showModal();
}

function partOf(fields) {
  const view = { show: fields.getAll("shows").join("_"), contest: fields.has("contest") };
  const start = view.contest ? { init: "own", step: 0 } : {};
  const tab = state.tab === "try" ? "runs" : state.tab;
  const lines = fields
    .get("answers")
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  return {
    title: fields.get("title"),
    text: fields.get("text"),
    query: address({ ...state, tab, ...view, ...start }).slice(1),
    choices: lines.map((line) => ({ text: line.replace(/^\*\s*/, ""), right: line[0] === "*" })),
  };
}

const add = oneAtATime(() =>
  runTask("Adding the part", form, async (signal) => {
    const part = partOf(new FormData(form));
    const [url, json] =
      target.value === NEW
        ? ["/api/lessons", { title: lessonTitle.value, parts: [part] }]
        : [`/api/lessons/${target.value}/parts`, part];
    const lesson = await requestJson(url, { method: "POST", json, signal });
    listLessons(await requestJson("/api/lessons"), lesson.id);
    for (const name of ["title", "text", "answers"]) form.elements[name].value = "";
    dialog.close();
    adjust({ tab: "try", lesson: "", part: 0 });
  }),
);

export function listenForNewParts() {
  element("open-add-part").addEventListener("click", open);
  element("close-add-part").addEventListener("click", () => dialog.close());
  target.addEventListener("change", followTarget);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    add();
  });
}
