// Importing a dataset or label maps, as a zip or a folder.
import { runTask } from "../lib/feedback.js";
import { requestJson } from "../lib/http.js";
import { postFiles } from "../lib/upload.js";
import { showResults } from "./results.js";

const POLL_MS = 500;
const MOST_REASONS = 5;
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

/** Send a zip unchanged. Join a folder's files into one part, because thousands of parts would
 * overload the server. */
function asUpload(picked, suffixes) {
  const folder = picked[0].webkitRelativePath?.split("/")[0];
  const isWanted = ({ name }) => suffixes.some((end) => name.toLowerCase().endsWith(end));
  const files = folder ? picked.filter(isWanted) : picked.slice(0, 1);
  const whole = new Blob(files);
  if (whole.size > limits.mostBytes) throw new Error(limits.tooLarge);
  if (files.length > limits.mostFiles) throw new Error(limits.tooMany);
  const body = new FormData();
  body.append("file", whole, folder || picked[0].name);
  const listing = files.map((file) => [file.webkitRelativePath, file.size]);
  if (folder) body.append("listing", new Blob([JSON.stringify(listing)]));
  return body;
}

function importDataset(picked) {
  return runTask("Importing the dataset", menu, async (signal, task) => {
    const dataset = await post(asUpload(picked, limits.suffixes), signal, task);
    location.assign(`/evaluate/${dataset.id}`);
  });
}

function importMaps(picked) {
  const maps = document.getElementById("maps");
  return runTask("Importing the label maps", maps, async (signal, task) => {
    const body = asUpload(picked, limits.mapSuffixes);
    const answer = await postFiles(maps.dataset.url, body, signal, task);
    await showResults();
    const reasons = Object.entries(answer.left_out).map(([path, why]) => `${path}: ${why}`);
    if (!reasons.length) return;
    const more = reasons.length > MOST_REASONS ? ` ${reasons.length} files in all.` : "";
    throw new Error(`Imported, except for ${reasons.slice(0, MOST_REASONS).join(" ")}${more}`);
  });
}

for (const picker of document.querySelectorAll("[id$=zip-picker], [id$=folder-picker]")) {
  const send = picker.closest("#maps") ? importMaps : importDataset;
  for (const button of document.querySelectorAll(`[data-pick=${picker.id}]`)) {
    button.addEventListener("click", () => picker.click());
  }
  picker.addEventListener("change", () => {
    if (picker.files.length) send([...picker.files]);
    picker.value = "";
  });
}

document.querySelector(".drop-hint p").textContent = "Drop a dataset’s zip, or a photo";
// Capture the drop before upload.js does, which would open the zip as a photo.
addEventListener(
  "drop",
  (event) => {
    const zips = [...event.dataTransfer.files].filter(({ name }) => /\.zip$/i.test(name));
    if (!zips.length) return;
    event.preventDefault();
    importDataset(zips);
  },
  { capture: true },
);
