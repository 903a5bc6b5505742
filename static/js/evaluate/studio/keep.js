// In the studio: keeping what is shown as a figure, or the selection as ground truth.
import { runTask } from "../../lib/feedback.js";
import { requestJson } from "../../lib/http.js";
import { saveInTurn } from "../../lib/saving.js";

const menu = document.getElementById("keep");
const form = document.getElementById("keep-figure");
const [words, link] = document.getElementById("keep-status").children;
const studio = document.getElementById("studio");
const segmenting = studio?.dataset.mode === "segment";
const showsSegments = () => segmenting && studio.dataset.view !== "composite";

async function segmentationShown() {
  const { stage } = await import("../../studio/stage.js");
  const view = showsSegments() ? studio.dataset.view : "mean";
  return { view, settings: stage.result?.settings, segment: stage.segment };
}

function keep(path, json, report) {
  words.textContent = "";
  link.hidden = true;
  return runTask("Keeping", form, async (signal) => {
    const kept = await saveInTurn(() =>
      requestJson(menu.dataset.url + path, { method: "POST", json, signal }),
    );
    [words.textContent, link.textContent, link.href] = report(kept);
    link.hidden = false;
  });
}

menu.firstElementChild.addEventListener("click", () => {
  words.textContent = "";
  link.hidden = true;
  const { kind } = form.elements;
  if (!showsSegments()) kind.value = "composite";
  else if (kind.value === "composite") kind.value = "successful";
});

// The studio's keys must not act on the photo while this is in use.
menu.addEventListener("keydown", (event) => {
  if (menu.open && event.key !== "Escape") event.stopPropagation();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { kind, note } = Object.fromEntries(new FormData(form));
  const figure = { kind, note, ...(segmenting && (await segmentationShown())) };
  keep("/figures", figure, ({ count }) => {
    form.elements.note.value = "";
    const status = `Kept. You have ${count} ${kind} figure${count === 1 ? "" : "s"}.`;
    return [status, "See the write-up", "/evaluate/write-up"];
  });
});

document.getElementById("keep-truth")?.addEventListener("click", () => {
  keep("/truth", undefined, ({ id, name }) => ["Saved in", name, `/evaluate/${id}`]);
});
