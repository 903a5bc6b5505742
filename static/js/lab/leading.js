// The teacher's side: inviting the class, sending them this screen, and showing their answers.

import { dialog } from "../lib/dialogs.js";
import { runTask, showError } from "../lib/feedback.js";
import htmx from "../lib/fragments.js";
import { request, requestJson } from "../lib/http.js";
import { element } from "./config.js";
import { partUrl, showEntries } from "./contest.js";
import { currentPart } from "./guide.js";
import { listenLive } from "./live.js";
import { partName, showTallies } from "./question.js";
import { shown } from "./shown.js";
import { address, onChange, state } from "./state.js";

const PAUSE_MS = 40;
const [button, unshared, clear] = ["lead", "unshared", "clear-tally"].map(element);
let isLeading = sessionStorage.getItem("leading") === "true";
let news = { present: 0, votes: {}, entries: {} };
let sent = null;
let isSending = false;
let needed = [];

/** One request at a time, and always of the newest screen. */
async function send() {
  if (isSending) return;
  isSending = true;
  const wanted = () => (isLeading ? address() : null);
  try {
    while (sent !== wanted() && !(isLeading && (shown.stale || state.step === null))) {
      sent = wanted();
      if (sent) needed = await requestJson("/api/live/screen", { method: "PUT", json: state });
      else await request("/api/live/screen", { method: "DELETE" });
      unshared.hidden = !isLeading || !needed.length;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  } catch (error) {
    showError(unshared, error);
  }
  isSending = false;
}

function refresh() {
  button.ariaPressed = isLeading;
  button.textContent = isLeading ? `Stop leading (${news.present} here)` : "Lead the class";
  const name = currentPart() && partName();
  clear.hidden = !(name in news.votes || name in news.entries);
  send();
}

function lead(on) {
  isLeading = on;
  sessionStorage.setItem("leading", on);
  refresh();
}

function invite(source) {
  lead(true);
  const query = new URLSearchParams({ next: `/lab${address({ ...state, follow: true })}` });
  htmx.ajax("GET", `/class/invite?${query}`, { source, target: dialog });
}

function sendAgain() {
  if (isLeading) sent = null;
  send();
}

function share() {
  runTask("Sharing", unshared, async (signal) => {
    const body = new URLSearchParams({ shared: true });
    for (const item of needed)
      await request(`/class/shared/${item}`, { method: "PUT", body, signal });
    sendAgain();
  });
}

export function leadTheClass() {
  button.addEventListener("click", () => lead(!isLeading));
  element("invite").addEventListener("click", ({ currentTarget }) => invite(currentTarget));
  // An error shows beside its source, and while presenting the masthead is hidden.
  element("invite-from-stage").addEventListener("click", () => invite(element("stage")));
  element("share-needed").addEventListener("click", share);
  dialog.addEventListener("close", sendAgain); // the invitation may have shared a photo
  clear.addEventListener("click", () =>
    runTask("Clearing", clear, () => request(`${partUrl()}/tally`, { method: "DELETE" })),
  );
  onChange(refresh);
  const hear = (latest) => {
    news = latest;
    showTallies(news.votes);
    showEntries(news.entries);
    // The server forgets the screen when it restarts.
    if (!news.screen && !needed.length) sendAgain();
    refresh();
  };
  listenLive(hear, () => isLeading);
}
