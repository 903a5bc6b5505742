// The dialog that downloads, shares or copies an export.
import { fetchFile } from "./download.js";
import { runTask, showError } from "./feedback.js";
import { latestOnly } from "./http.js";
import { loadPicture, showPicture } from "./pictures.js";
import { allSaved } from "./saving.js";

export function listenForSaving() {
  const dialog = document.getElementById("save-dialog");
  const [form, preview, status, copy] = ["form", "img", "[role=status]", "[data-copy]"].map(
    (selector) => dialog.querySelector(selector),
  );
  const nextSignal = latestOnly();

  function exportUrl(overrides = {}) {
    const { kind = "", ...options } = { ...Object.fromEntries(new FormData(form)), ...overrides };
    const given = Object.entries(options).filter(([, value]) => value);
    return `${dialog.dataset.url}${kind}?${new URLSearchParams(given)}`;
  }

  async function refresh() {
    const signal = nextSignal();
    form.querySelector("a[download]").href = exportUrl();
    status.textContent =
      form.elements.format.value === "jpg" ? "JPEG turns transparency white." : "";
    preview.ariaBusy = true;
    try {
      await allSaved();
      showPicture(preview, await loadPicture(exportUrl({ screen: true }), signal));
      preview.ariaBusy = false;
    } catch (error) {
      showError(preview, error);
    }
  }

  async function share(signal) {
    const file = await fetchFile(exportUrl, signal);
    nextSignal();
    // The share sheet needs HTTPS and a recent tap. Pressing and holding the full-size picture
    // works everywhere, so show that too.
    showPicture(preview, { src: URL.createObjectURL(file) });
    preview.ariaBusy = false;
    status.textContent = "Press and hold the picture above to add it to your photos.";
    if (navigator.canShare?.({ files: [file] }))
      await navigator.share({ files: [file] }).catch(() => {});
  }

  async function copyToClipboard(signal) {
    // Safari wants the item made during the click, so it is given a promise of the file.
    const file = fetchFile(() => exportUrl({ format: "png" }), signal);
    await navigator.clipboard.write([new ClipboardItem({ "image/png": file })]);
    status.textContent = "Copied.";
  }

  copy.hidden = !navigator.clipboard;
  copy.addEventListener("click", () => runTask("Copying", copy, copyToClipboard));
  form
    .querySelector("[data-share]")
    .addEventListener("click", () => runTask("Preparing", form, share));
  form.addEventListener("change", refresh);
  form.addEventListener("downloaded", ({ detail: file }) => {
    status.textContent = `Look for ${file.name} in your downloads.`;
  });
  document.addEventListener("click", ({ target }) => {
    const opener = target.closest("[data-save]");
    if (!opener || opener.ariaDisabled === "true") return;
    preview.removeAttribute("src"); // it may show an earlier selection
    dialog.showModal();
    refresh();
  });
}
