// Importing a dataset: a zip, picked or dropped, or a folder.
import { runTask } from "../lib/feedback.js";
import { requestJson } from "../lib/http.js";
import { postFiles } from "../lib/upload.js";

const POLL_MS = 500;
const menu = document.getElementById("import");
const limits = JSON.parse(menu.dataset.limits);

/** The upload fills the first half of the task's bar, and the server's work the second. */
async function post(body, signal, task) {
  const ended = new AbortController();
  let uploaded = false;
  const follow = async () => {
    const share = await requestJson("/api/import-progress", { signal: ended.signal });
    if (share !== null) task.progress(0.5 + share / 2);
  };
  const timer = setInterval(() => uploaded && follow().catch(() => {}), POLL_MS);
  const progress = (share) => {
    uploaded = share === 1;
    task.progress(share / 2);
  };
  try {
    return await postFiles("/api/datasets", body, signal, { progress });
  } finally {
    clearInterval(timer);
    ended.abort();
  }
}

function upload(name, files, listing) {
  return runTask(`Importing ${name}`, menu, async (signal, task) => {
    const whole = new Blob(files);
    if (whole.size > limits.mostBytes) throw new Error(limits.tooLarge);
    if (files.length > limits.mostFiles) throw new Error(limits.tooMany);
    const body = new FormData();
    body.append("file", whole, name);
    if (listing) body.append("listing", new Blob([JSON.stringify(listing)]));
    const dataset = await post(body, signal, task);
    location.assign(`/evaluate/${dataset.id}`);
  });
}

/** The pictures go end to end as one upload, since thousands of parts would swamp the server. */
function uploadFolder(all) {
  const isPicture = ({ name }) => limits.suffixes.some((end) => name.toLowerCase().endsWith(end));
  const files = all.filter(isPicture);
  const listing = files.map((file) => [file.webkitRelativePath, file.size]);
  return upload(all[0].webkitRelativePath.split("/")[0], files, listing);
}

const uploadZip = ([file]) => upload(file.name, [file]);

for (const [id, send] of Object.entries({
  "zip-picker": uploadZip,
  "folder-picker": uploadFolder,
})) {
  const picker = document.getElementById(id);
  for (const button of document.querySelectorAll(`[data-pick=${id}]`)) {
    button.addEventListener("click", () => picker.click());
  }
  picker.addEventListener("change", () => {
    if (picker.files.length) send([...picker.files]);
    picker.value = "";
  });
}

document.querySelector(".drop-hint p").textContent = "Drop a dataset’s zip, or a photo";
// Before the listener that would open the file as a photo.
addEventListener(
  "drop",
  (event) => {
    const zips = [...event.dataTransfer.files].filter(({ name }) => /\.zip$/i.test(name));
    if (!zips.length) return;
    event.preventDefault();
    uploadZip(zips);
  },
  { capture: true },
);
