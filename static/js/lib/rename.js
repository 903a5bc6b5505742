// Asking for a thing's new name.
import { runTask } from "./feedback.js";
import { request } from "./http.js";

/** `url` is the item's address in the API. The page reloads after renaming. */
export function askForName(url, name) {
  const dialog = document.getElementById("rename-dialog");
  const form = dialog.querySelector("form");
  form.elements.name.value = name;
  form.querySelector("[data-cancel]").onclick = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    runTask("Renaming", form, async () => {
      await request(`${url}/name`, { method: "PUT", json: { name: form.elements.name.value } });
      location.reload();
    });
  };
  dialog.showModal();
}
