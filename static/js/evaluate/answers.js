// Saving answers and notes as they are typed.
import { clearError, showError } from "../lib/feedback.js";
import { request } from "../lib/http.js";
import { saveInTurn } from "../lib/saving.js";

const PAUSE_MS = 300;
const state = document.getElementById("save-state");
const checklist = document.getElementById("checklist");
const waiting = new Set();

async function save(box) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  waiting.delete(box);
  const [method, url] = box.dataset.save.split(" ");
  await request(url, { method, json: { [box.name]: box.value.toWellFormed() } });
}

async function showSaved() {
  const text = await (await request(checklist.dataset.url)).text();
  checklist.innerHTML = text;
  if (!waiting.size) state.textContent = "Saved.";
}

document.addEventListener("input", async ({ target: box }) => {
  if (!box.dataset.save || waiting.has(box)) return;
  waiting.add(box);
  state.textContent = "Saving…";
  try {
    await saveInTurn(() => save(box));
    clearError(box);
    if (!waiting.size) await showSaved();
  } catch (error) {
    state.textContent = "Not saved.";
    showError(box, error);
  }
});
