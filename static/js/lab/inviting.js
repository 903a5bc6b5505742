// Inviting the class where the masthead's own button cannot: while presenting, or with no class.
import { dialog } from "../lib/dialogs.js";
import htmx from "../lib/fragments.js";
import { address } from "./state.js";

export function listenForInviting() {
  document.getElementById("invite-from-stage")?.addEventListener("click", () => {
    const query = new URLSearchParams({ next: `/lab${address()}` });
    // An error shows beside its source, and the masthead is hidden.
    const source = document.getElementById("stage");
    htmx.ajax("GET", `/class/invite?${query}`, { source, target: dialog });
  });
  document.getElementById("explain-inviting")?.addEventListener("click", () => {
    document.getElementById("no-class").showModal();
  });
}
