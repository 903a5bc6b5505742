// Inviting the class to what the lab shows, or explaining how when there is no class.
import { dialog } from "../lib/dialogs.js";
import htmx from "../lib/fragments.js";
import { address } from "./state.js";

function invite(source) {
  const query = new URLSearchParams({ next: `/lab${address()}` });
  htmx.ajax("GET", `/class/invite?${query}`, { source, target: dialog });
}

export function listenForInviting() {
  const onClick = (id, act) => document.getElementById(id)?.addEventListener("click", act);
  onClick("invite", ({ currentTarget }) => invite(currentTarget));
  // An error shows beside its source, and while presenting the masthead is hidden.
  onClick("invite-from-stage", () => invite(document.getElementById("stage")));
  onClick("explain-inviting", () => document.getElementById("no-class").showModal());
}
