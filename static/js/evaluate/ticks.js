// The form in which a sweep's values are ticked.
import { runTask, showError } from "../lib/feedback.js";
import { latestOnly, request } from "../lib/http.js";
import { showResults } from "./results.js";

const form = document.getElementById("ticks");
const nextSignal = latestOnly();
const ticked = () => new URLSearchParams(new FormData(form));

async function count() {
  try {
    const response = await request(`${form.action}?${ticked()}`, { signal: nextSignal() });
    form.querySelector("output").textContent = await response.text();
  } catch (error) {
    showError(form, error);
  }
}

function setOpen(open) {
  form.hidden = !open;
  if (open) count();
  document.querySelector(open ? "#ticks input" : ".add-rows summary").focus();
}

document.getElementById("open-ticks")?.addEventListener("click", () => setOpen(true));
document.getElementById("close-ticks")?.addEventListener("click", () => setOpen(false));
form?.addEventListener("change", count);
form?.addEventListener("submit", (event) => {
  event.preventDefault();
  runTask("Starting", form, async (signal) => {
    await request(form.action, { method: "POST", body: ticked(), signal });
    setOpen(false);
    await showResults();
  });
});
