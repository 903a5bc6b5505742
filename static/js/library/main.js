// Deleting from the library, after asking.
import { runTask } from "../lib/feedback.js";
import { request } from "../lib/http.js";

const dialog = document.getElementById("delete-dialog");

document.addEventListener("htmx:after:swap", ({ detail }) => {
  if (detail.ctx.target === dialog) dialog.showModal();
});
dialog.addEventListener("submit", ({ target: form, submitter }) => {
  if (submitter.value !== "delete") return;
  const url = `${form.dataset.url}?${new URLSearchParams(new FormData(form))}`;
  runTask("Deleting", document.querySelector(".welcome"), async () => {
    await request(url, { method: "DELETE" });
    location.reload();
  });
});
