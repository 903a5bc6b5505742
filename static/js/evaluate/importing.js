// Importing a dataset: a zip, picked or dropped, or a folder.
import { runTask } from "../lib/feedback.js";
import { postFiles } from "../lib/upload.js";

const menu = document.getElementById("import");
const limits = JSON.parse(menu.dataset.limits);

function upload(name, files, listing) {
  return runTask(`Importing ${name}`, menu, async (signal, task) => {
    const whole = new Blob(files);
    if (whole.size > limits.mostBytes) throw new Error(limits.tooLarge);
    if (files.length > limits.mostFiles) throw new Error(limits.tooMany);
    const body = new FormData();
    body.append("file", whole, name);
    if (listing) body.append("listing", new Blob([JSON.stringify(listing)]));
    const dataset = await postFiles("/api/datasets", body, signal, task);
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
  menu.querySelector(`[data-pick=${id}]`).addEventListener("click", () => picker.click());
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
