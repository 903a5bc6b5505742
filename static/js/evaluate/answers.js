// Saving answers and notes as they are typed.
import { clearError, showError } from "../lib/feedback.js";
import { latestOnly, request } from "../lib/http.js";
import { allSaved, saveInTurn } from "../lib/saving.js";

const PAUSE_MS = 300;
const state = document.getElementById("save-state");
const checklist = document.getElementById("checklist");
const nextSignal = latestOnly();
const unsaved = new Set();

/** One pause serves every box changed meanwhile. A box that fails is tried again with the next. */
async function saveAll() {
  if (!unsaved.size) return;
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  for (const box of [...unsaved]) {
    const [method, url] = box.dataset.save.split(" ");
    const text = box.value;
    try {
      await request(url, { method, json: { [box.name]: text.toWellFormed() } });
      if (box.value === text) unsaved.delete(box);
      clearError(box);
    } catch (error) {
      showError(box, error);
    }
  }
}

document.addEventListener("input", async ({ target: box }) => {
  if (!box.dataset.save) return;
  unsaved.add(box);
  state.textContent = "Saving…";
  const signal = nextSignal();
  await saveInTurn(() => signal.aborted || saveAll());
  if (signal.aborted) return;
  state.textContent = unsaved.size ? "Not saved." : "Saved.";
  try {
    checklist.innerHTML = await (await request(checklist.dataset.url, { signal })).text();
  } catch (error) {
    showError(checklist, error);
  }
});

document.querySelector("[data-after-saving]")?.addEventListener("click", async (event) => {
  if (!unsaved.size) return;
  event.preventDefault();
  await allSaved();
  location.assign(event.target.href);
});

addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
