// Buttons that call the API, and the form that says what the masks mean.
import { runTask } from "../lib/feedback.js";
import { request } from "../lib/http.js";
import { saveInTurn } from "../lib/saving.js";
import { showResults } from "./results.js";

function send(cause, url, method, json, then) {
  return runTask("Working", cause, async (signal) => {
    await saveInTurn(() => request(url, { method, json, signal }));
    if (then) location.assign(then);
    else if (document.getElementById("results")) await showResults();
    else location.reload();
  });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-method]");
  if (!button) return;
  button.closest(".menu")?.querySelector("summary").focus();
  const { url, method, body, then, confirm: question } = button.dataset;
  if (!question || confirm(question)) send(button, url, method, body && JSON.parse(body), then);
});

document.getElementById("meaning")?.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  send(form, form.dataset.url, "PUT", Object.fromEntries(new FormData(form)));
});
