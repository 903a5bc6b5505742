// Download links that show progress and errors, and wait for unsaved changes.
import { runTask } from "./feedback.js";
import { request } from "./http.js";
import { upToDate } from "./saving.js";

/** Fetch a download as a File with the server's name for it. `address()` is called only after all
 * pending changes are saved and shown. */
export async function fetchFile(address, signal) {
  await upToDate();
  const response = await request(address(), { signal });
  const name = response.headers.get("Content-Disposition").split("UTF-8''")[1];
  const blob = await response.blob();
  return new File([blob], decodeURIComponent(name), { type: blob.type });
}

export function saveFile(file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function listenForDownloads() {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[download]");
    if (!link) return;
    event.preventDefault();
    if (link.ariaDisabled === "true") return;
    runTask("Preparing the download", link, async (signal) => {
      const file = await fetchFile(() => link.href, signal);
      saveFile(file);
      link.dispatchEvent(new CustomEvent("downloaded", { detail: file, bubbles: true }));
    });
  });
}
