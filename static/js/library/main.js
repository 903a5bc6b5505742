// The library: dates, renaming, and deleting after asking.
import { dialog } from "../lib/dialogs.js";
import { runTask } from "../lib/feedback.js";
import { request } from "../lib/http.js";
import { askForName } from "../lib/rename.js";
import "./finder.js";

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleDateString(undefined, { dateStyle: "medium" });
}

document.addEventListener("click", ({ target }) => {
  const item = target.closest("[data-rename]")?.closest("li");
  if (item) askForName(item.dataset.url, item.dataset.name);
});

/** A 404 is not an error here: another tab or an earlier try has deleted the item. */
async function remove(url) {
  try {
    await request(url, { method: "DELETE" });
  } catch (error) {
    if (error.status !== 404) throw error;
  }
}

dialog.addEventListener("submit", ({ target: form, submitter }) => {
  if (submitter?.value !== "delete") return;
  const [urls, options] = [form.dataset.urls.split(" "), new URLSearchParams(new FormData(form))];
  runTask("Deleting", document.querySelector(".welcome"), async (signal, task) => {
    for (const [index, url] of urls.entries()) {
      if (signal.aborted) break;
      task.progress(index / urls.length);
      await remove(`${url}?${options}`);
      document.querySelector(`[data-url="${url}"]`)?.remove();
    }
    location.reload();
  });
});
