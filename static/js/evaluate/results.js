// The results: refreshed while a sweep runs, and changed in place by sorting and paging.
import { showError } from "../lib/feedback.js";
import htmx from "../lib/fragments.js";
import { latestOnly, request } from "../lib/http.js";

const POLL_MS = 700;
const nextSignal = latestOnly();
const results = () => document.getElementById("results");
let wanted = results()?.dataset.url;
let timer;

function followSweep() {
  if (results()?.dataset.running === "true") timer = setTimeout(showResults, POLL_MS);
}

/** Morphing keeps the focus, the scroll positions and the pictures that have not changed. */
export async function showResults(url = wanted) {
  clearTimeout(timer);
  wanted = url;
  try {
    const text = await (await request(url, { signal: nextSignal() })).text();
    const target = results();
    await htmx.swap({
      text,
      target,
      sourceElement: target,
      select: "#results",
      swap: "outerMorph",
    });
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
