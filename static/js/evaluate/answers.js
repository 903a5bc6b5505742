// Saving answers and notes as they are typed.
import { clearError, showError } from "../lib/feedback.js";
import { latestOnly, request, requestJson } from "../lib/http.js";
import { allSaved, saveInTurn } from "../lib/saving.js";

const PAUSE_MS = 300;
const LONE_SURROGATE = /\p{Surrogate}/gu;
const BOTH_KEPT =
  "This was also changed on another page. Both texts are kept: delete the one you do not want.";
const state = document.getElementById("save-state");
const checklist = document.getElementById("checklist");
const nextSignal = latestOnly();
const unsaved = new Set();

/** Save a box. If another page has changed its text, both texts are joined and saved. */
async function save(box) {
  const [method, url] = box.dataset.save.split(" ");
  const text = box.value;
  try {
    // Send this page's numbering, because figures or rows may have been renumbered since.
    const numbering = JSON.parse(checklist.dataset.numbering);
    const json = { [box.name]: text.replace(LONE_SURROGATE, "\uFFFD"), numbering };
    await request(`${url}?revision=${box.dataset.revision}`, { method, json });
  } catch (error) {
    if (error.status !== 409) throw error;
    keepBoth(box, await requestJson(url));
    return save(box);
  }
  box.dataset.revision = Number(box.dataset.revision) + 1;
  if (box.value === text) unsaved.delete(box);
  // The message that both texts were kept stays until it is dismissed.
  if (!box.dataset.joined) clearError(box);
}

function keepBoth(box, { text, revision }) {
  box.dataset.revision = revision;
  if (box.value.includes(text)) return;
  // Insert the other text at the start, so the cursor keeps its place in the user's text.
  box.setRangeText(text + (box.type === "textarea" ? "\n\n" : " / "), 0, 0, "preserve");
  box.dataset.joined = true;
  showError(box, new Error(BOTH_KEPT));
}

/** Pause, then save every changed box. A box that fails is tried again at the next save. */
async function saveAll() {
  if (!unsaved.size) return;
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  for (const box of [...unsaved]) {
    try {
      await save(box);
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
  await showChecks(signal);
});

/** Resolves to whether figures or rows have been renumbered since this page was made. */
async function showChecks(signal) {
  try {
    const text = await (await request(checklist.dataset.url, { signal })).text();
    const parts = [...new DOMParser().parseFromString(text, "text/html").body.children];
    for (const part of parts) document.getElementById(part.id)?.replaceChildren(...part.childNodes);
    return parts[0].dataset.numbering !== checklist.dataset.numbering;
  } catch (error) {
    showError(checklist, error);
  }
}

addEventListener("focus", async () => {
  if (!checklist) return;
  await allSaved();
  if ((await showChecks()) && !unsaved.size) location.reload();
});

document.querySelector("[data-after-saving]")?.addEventListener("click", async (event) => {
  if (!unsaved.size) return;
  event.preventDefault();
  await allSaved();
  location.assign(event.target.href);
});

addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
