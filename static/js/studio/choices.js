// Saving the photo's settings, background and finish, without overwriting another tab's.
import { clearError, showError } from "../lib/feedback.js";
import { request } from "../lib/http.js";
import { allSaved, saveInTurn } from "../lib/saving.js";
import { api, pageUrl, studio } from "./elements.js";

const beside = document.getElementById("composite");
let revision = Number(studio.dataset.choicesRevision);
let whenLeft = null;
let formIsQueued = false;

/** `content()` gives the request's body when its turn comes. Resolves to an error, if any. */
async function put(url, content) {
  try {
    await saveInTurn(async () => {
      await request(`${url}?revision=${revision}`, {
        method: "PUT",
        keepalive: true,
        ...content(),
      });
      revision += 1;
    });
  } catch (error) {
    if (error.status !== 409) return error;
    // Another tab has changed the photo. Reload to show its version, and show the message
    // afterwards.
    sessionStorage.setItem(pageUrl, error.message);
    await allSaved();
    location.reload();
  }
}

export async function saveChoice(part, json) {
  clearError(beside);
  const error = await put(`${api}/${part}`, () => ({ json }));
  if (error) showError(beside, error);
  return !error;
}

/** Save the settings form. An invalid value is not reported here, but by the result request. */
export async function saveSettingsForm() {
  if (formIsQueued) return;
  formIsQueued = true;
  const error = await put(`${pageUrl}/settings`, () => {
    formIsQueued = false;
    return { body: new URLSearchParams(new FormData(document.getElementById("settings"))) };
  });
  if (error && error.status !== 422) showError(beside, error);
}

async function stamp() {
  await allSaved();
  // An error also counts as a change, so a deleted photo's page reloads and says so.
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
