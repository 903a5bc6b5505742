// The results: refreshed while a sweep runs, and changed in place by sorting and paging.
import { showError } from "../lib/feedback.js";
import htmx from "../lib/fragments.js";
import { latestOnly, request } from "../lib/http.js";

// Poll often at first, so that the end of a short sweep shows at once.
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [100, 700];
const nextSignal = latestOnly();
const results = () => document.getElementById("results");
let wanted = results()?.dataset.url;
let timer;
let pause = FIRST_PAUSE_MS;

function followSweep() {
  clearTimeout(timer);
  const running = results()?.dataset.running === "true";
  if (running) timer = setTimeout(showResults, pause);
  pause = running ? Math.min(1.5 * pause, LONGEST_PAUSE_MS) : FIRST_PAUSE_MS;
}

/** Morphing keeps the scroll positions and the pictures that have not changed. */
async function morph(id, text) {
  const target = document.getElementById(id);
  const focusedPart =
    target.contains(document.activeElement) && document.activeElement.closest("[id][tabindex]");
  await htmx.swap({ text, target, sourceElement: target, select: `#${id}`, swap: "outerMorph" });
  // The focused control may be gone, such as the button of a removed row.
  if (focusedPart && document.activeElement === document.body)
    focusedPart.focus({ preventScroll: true });
}

export async function showResults(url = wanted) {
  clearTimeout(timer);
  wanted = url;
  try {
    const text = await (await request(url, { signal: nextSignal() })).text();
    for (const id of ["sweep-status", "results"]) await morph(id, text);
    followSweep();
  } catch (error) {
    showError(document.getElementById("sweep-status"), error);
  }
}

function look(url) {
  history.replaceState(null, "", url);
  showResults(url);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-look]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  look(link.href);
});
document.addEventListener("change", ({ target }) => {
  if (target.matches("select[data-look]")) look(target.value);
});
followSweep();
