// On coming back to this tab, take up what another one has changed, instead of overwriting it.
import { request } from "../lib/http.js";
import { allSaved } from "../lib/saving.js";
import { pageUrl } from "./elements.js";

let whenLeft = null;

async function stamp() {
  await allSaved();
  // A deleted photo has changed too, and reloading says so.
  return request(`${pageUrl}/stamp`).then((response) => response.text(), String);
}

addEventListener("blur", () => {
  whenLeft = stamp();
});
addEventListener("focus", async () => {
  if (whenLeft && (await whenLeft) !== (await stamp())) location.reload();
});
