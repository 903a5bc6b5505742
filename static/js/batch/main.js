// A batch's page. It polls the server for the grid, and gives one finish to every photo.
import { clearError, showError } from "../lib/feedback.js";
import { listenForFinish } from "../lib/finish.js";
import htmx from "../lib/fragments.js";
import { request } from "../lib/http.js";
import { allSaved, saveInTurn } from "../lib/saving.js";

const POLL_MS = 700;
const api = `/api/batches/${document.getElementById("batch").dataset.batch}`;
const photos = document.getElementById("photos");
const zip = document.getElementById("zip");
let refreshing = Promise.resolve();
let timer;

function refresh() {
  const options = { target: "#grid", swap: "outerMorph", source: photos };
  const load = () => htmx.ajax("GET", `${location.pathname}/grid`, options);
  refreshing = refreshing.then(load).then(watch, watch);
}

function watch() {
  clearTimeout(timer);
  if (photos.querySelector("[data-waiting]")) timer = setTimeout(refresh, POLL_MS);
}

listenForFinish(async (part, json) => {
  clearError(zip);
  try {
    await saveInTurn(() => request(`${api}/${part}`, { method: "PUT", json, keepalive: true }));
    return true;
  } catch (error) {
    showError(zip, error);
    return false;
  } finally {
    allSaved().then(refresh);
  }
});

// The browser itself downloads it, since a large zip would not fit in a page's memory.
zip.addEventListener("submit", async (event) => {
  event.preventDefault();
  await allSaved();
  zip.submit();
  document.getElementById("zip-note").textContent =
    "The zip is being made and downloaded. Look for it in your downloads.";
});
document.addEventListener("uploaded", refresh);
addEventListener("focus", refresh);

const leftOut = sessionStorage.getItem(location.pathname);
if (leftOut)
  showError(document.getElementById("left-out"), new Error(`These were left out.\n${leftOut}`));
sessionStorage.removeItem(location.pathname);
watch();
