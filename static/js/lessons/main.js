// The list of lessons, and the page on which one is edited.

import { runTask } from "../lib/feedback.js";
import { request } from "../lib/http.js";
import { postFiles } from "../lib/upload.js";

const picker = document.getElementById("lesson-file");
const editor = document.getElementById("editor");

document.getElementById("import-lesson")?.addEventListener("click", () => picker.click());
picker?.addEventListener("change", () => {
  if (!picker.files.length) return;
  const body = new FormData();
  body.append("file", picker.files[0]);
  picker.value = "";
  runTask("Importing", picker, async (signal, task) => {
    await postFiles("/api/lessons/import", body, signal, task);
    location.reload();
  });
});

for (const button of document.querySelectorAll("[data-delete]")) {
  button.addEventListener("click", () => {
    if (!confirm("Delete this lesson for good?")) return;
    runTask("Deleting", button, async (signal) => {
      await request(button.dataset.delete, { method: "DELETE", signal });
      location.reload();
    });
  });
}

editor?.addEventListener("submit", (event) => {
  event.preventDefault();
  const box = editor.elements.markdown;
  runTask("Saving", editor, async (signal) => {
    await request(editor.dataset.url, { method: "PUT", json: { markdown: box.value }, signal });
    box.defaultValue = box.value;
    location.assign("/lessons");
  });
});

addEventListener("beforeunload", (event) => {
  const box = editor?.elements.markdown;
  if (box && box.value !== box.defaultValue) event.preventDefault();
});
