// Getting images in: by picker, drop or paste.
import { runTask } from "./feedback.js";
import { errorFrom, newKey, pauseBecause } from "./http.js";

const QUERIES = {
  photo: () => `prepare=${document.cookie.includes("mode=cutout") ? "cutout" : "segment"}`,
  library: () => "role=photo",
  background: () => "role=background",
};

/** Not `fetch`, which reports no upload progress. */
function send(url, body, key, signal, task) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.upload.onprogress = ({ loaded, total }) => task.progress(loaded / total);
    xhr.onload = () => resolve(xhr);
    xhr.onerror = () =>
      reject(new Error("The upload was cut off. Check the connection and retry."));
    xhr.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => xhr.abort());
    xhr.open("POST", url);
    xhr.setRequestHeader("Idempotency-Key", key);
    xhr.send(body);
  });
}

/** Post a form with files, waiting out a busy server; resolves to the JSON answer. */
export async function postFiles(url, body, signal, task) {
  const key = newKey();
  for (;;) {
    const { status, responseText } = await send(url, body, key, signal, task);
    if (status < 300) return JSON.parse(responseText);
    if (status !== 503) throw errorFrom(status, responseText);
    await pauseBecause("busy");
  }
}

/** A photo opens in the studio. For other roles, `cause` hears an "uploaded" event. */
function upload(file, role, cause) {
  return runTask(`Opening ${file.name}`, cause, async (signal, task) => {
    try {
      const { mostBytes, tooManyBytes } = document.body.dataset;
      if (file.size > Number(mostBytes)) throw new Error(tooManyBytes);
      const body = new FormData();
      body.append("file", file);
      const url = `/api/images?${QUERIES[role]()}`;
      const image = await postFiles(url, body, signal, task);
      if (role === "photo") location.assign(`/studio/${image.id}`);
      else cause.dispatchEvent(new CustomEvent("uploaded", { detail: image, bubbles: true }));
    } catch (error) {
      throw signal.aborted ? error : new Error(`${file.name}: ${error.message}`);
    }
  });
}

/** A dropped or pasted file. The page's `data-upload-home` may give it a role. */
function receive(event, files) {
  if (!files.length || event.defaultPrevented) return;
  event.preventDefault();
  const home = document.querySelector("[data-upload-home]");
  upload(files[0], home?.dataset.uploadHome || "photo", home);
}

export function listenForUploads() {
  const picker = document.getElementById("file-picker");
  const hint = document.querySelector(".drop-hint");
  let opener;
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-upload]")) return;
    opener = target.closest("[data-upload]");
    picker.click();
  });
  picker.addEventListener("change", () => {
    if (picker.files.length) upload(picker.files[0], opener?.dataset.upload ?? "photo", opener);
    picker.value = "";
  });
  document.addEventListener("paste", (event) => receive(event, event.clipboardData.files));
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files") || event.defaultPrevented) return;
    event.preventDefault();
    hint.hidden = false;
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) hint.hidden = true;
  });
  document.addEventListener("drop", (event) => {
    hint.hidden = true;
    receive(event, event.dataTransfer.files);
  });
}
