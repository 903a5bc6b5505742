// Getting images in: by picker, drop or paste.
import { clearError, showError, startTask } from "./feedback.js";
import { filesIn, photosAmong } from "./folders.js";
import { errorFrom, newKey, pauseBecause } from "./http.js";

const batchUrl = (batch) => `/api/batches/${batch}/images`;
const URLS = {
  photo: () =>
    `/api/images?prepare=${document.cookie.includes("mode=cutout") ? "cutout" : "segment"}`,
  library: () => "/api/images?role=photo",
  background: () => "/api/images?role=background",
  batch: () => batchUrl(document.querySelector("[data-batch]").dataset.batch),
};

/** This uses XMLHttpRequest, because `fetch` reports no upload progress. */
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

async function sendFile(url, file, signal, task) {
  try {
    const { mostBytes, tooManyBytes } = document.body.dataset;
    if (file.size > Number(mostBytes)) throw new Error(tooManyBytes);
    const body = new FormData();
    body.append("file", file, file.name);
    return await postFiles(url, body, signal, task);
  } catch (error) {
    throw signal.aborted ? error : new Error(`${file.name}: ${error.message}`);
  }
}

/** Upload the files one at a time. A bad file does not stop the rest. Resolves to the errors. */
async function sendEach(url, files, added) {
  const [controller, problems] = [new AbortController(), []];
  const label = files.length > 1 ? `Adding ${files.length} photos` : `Opening ${files[0].name}`;
  const task = startTask(label, () => controller.abort());
  // Leaving the page would lose the files that are not sent yet.
  const warn = (event) => event.preventDefault();
  if (files.length > 1) addEventListener("beforeunload", warn);
  for (const [index, file] of files.entries()) {
    const part = { progress: (share) => task.progress((index + share) / files.length) };
    try {
      added({ name: file.name, ...(await sendFile(url, file, controller.signal, part)) });
    } catch (error) {
      if (controller.signal.aborted) break;
      problems.push(error.message);
    }
  }
  removeEventListener("beforeunload", warn);
  task.finish();
  return problems;
}

/** One photo opens in the studio, and several open as a batch. For other roles, `cause` gets an
 * "uploaded" event for each file. */
async function upload(files, role, cause) {
  if (!files.length) return showError(cause, new Error("There are no photos in that folder."));
  clearError(cause);
  const batch = role === "photo" && files.length > 1 ? newKey() : null;
  let address = null;
  const problems = await sendEach(batch ? batchUrl(batch) : URLS[role](), files, (image) => {
    if (role === "photo") address = batch ? `/batch/${batch}` : `/studio/${image.id}`;
    else cause.dispatchEvent(new CustomEvent("uploaded", { detail: image, bubbles: true }));
  });
  if (address) {
    if (problems.length) sessionStorage.setItem(address, problems.join("\n"));
    location.assign(address);
  } else if (problems.length) {
    showError(cause, new Error(problems.join("\n")));
  }
}

/** Upload dropped or pasted files. The page's `data-upload-home` may set their role. */
async function receive(event, transfer) {
  if (!transfer.files.length || event.defaultPrevented) return;
  event.preventDefault();
  const home = document.querySelector("[data-upload-home]");
  upload(await filesIn(transfer), home?.dataset.uploadHome || "photo", home);
}

export function listenForUploads() {
  const picker = document.getElementById("file-picker");
  const hint = document.querySelector(".drop-hint");
  let opener;
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-upload]")) return;
    opener = target.closest("[data-upload]");
    picker.webkitdirectory = "folder" in opener.dataset;
    picker.multiple = !("single" in opener.dataset);
    picker.click();
  });
  picker.addEventListener("change", () => {
    const files = picker.webkitdirectory ? photosAmong([...picker.files]) : [...picker.files];
    if (picker.files.length) upload(files, opener?.dataset.upload ?? "photo", opener);
    picker.value = "";
  });
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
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
    receive(event, event.dataTransfer);
  });
}
