// Saving the photo's settings, background and finish, without overwriting another tab's.
import { clearError, showError } from "../lib/feedback.js";
import { request } from "../lib/http.js";
import { allSaved, saveInTurn } from "../lib/saving.js";
import { api, pageUrl, studio } from "./elements.js";

const beside = document.getElementById("composite");
let revision = Number(studio.dataset.choicesRevision);
let whenLeft = null;

export async function saveChoice(part, json) {
  clearError(beside);
  try {
    await saveInTurn(async () => {
      await request(`${api}/${part}?revision=${revision}`, { method: "PUT", json });
      revision += 1;
    });
  } catch (error) {
    if (error.status !== 409) return showError(beside, error);
    // The page must show what is stored, and then say why it changed.
    sessionStorage.setItem(pageUrl, error.message);
    await allSaved();
    location.reload();
  }
}

async function stamp() {
  await allSaved();
  // A deleted photo has changed too, and reloading says so.
  return request(`${pageUrl}/stamp`).then((response) => response.text(), String);
}

if (sessionStorage.getItem(pageUrl)) showError(beside, new Error(sessionStorage.getItem(pageUrl)));
sessionStorage.removeItem(pageUrl);
addEventListener("blur", () => {
  whenLeft = stamp();
});
addEventListener("focus", async () => {
  if (whenLeft && (await whenLeft) !== (await stamp())) location.reload();
});
