// Deleting from the library, after asking.
import { dialog } from "../lib/dialogs.js";
import { runTask } from "../lib/feedback.js";
import { request } from "../lib/http.js";

dialog.addEventListener("submit", ({ target: form, submitter }) => {
  if (submitter.value !== "delete") return;
  const url = `${form.dataset.url}?${new URLSearchParams(new FormData(form))}`;
  runTask("Deleting", document.querySelector(".welcome"), async () => {
    await request(url, { method: "DELETE" });
    location.reload();
  });
});
