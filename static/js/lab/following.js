// A student's side: following the teacher's screen, wandering off, rejoining, and voting.

import { runTask, showError } from "../lib/feedback.js";
import { request, requestJson } from "../lib/http.js";
import { element } from "./config.js";
import { partUrl } from "./contest.js";
import { currentLesson, listLessons } from "./guide.js";
import { listenLive } from "./live.js";
import { offerInput } from "./own-photo.js";
import { pause } from "./player.js";
import { shown } from "./shown.js";
import { address, adjust, onChange, settingsOf, state } from "./state.js";

const [bar, button] = ["following", "follow"].map(element);
const ACTIONS = ["click", "input", "change", "keydown", "pointermove", "pointerup", "popstate"];
let screen = null;
let seenLesson;

function showScreen() {
  if (!screen || !state.follow) return;
  const settings = settingsOf(screen);
  offerInput(settings.input, "The teacher’s photo");
  pause();
  adjust(settings);
  // The lesson may have been shared or edited since this page was loaded.
  const place = `${state.lesson}/${state.part}`;
  if (!state.lesson || place === seenLesson || currentLesson()?.built_in) return;
  seenLesson = place;
  requestJson("/api/lessons")
    .then((lessons) => [listLessons(lessons), adjust({})])
    .catch((error) => showError(bar, error));
}

function showBar() {
  bar.hidden = !screen;
  bar.firstElementChild.textContent = state.follow
    ? "You are following your teacher."
    : "You are on your own.";
  button.textContent = state.follow ? "Explore" : "Rejoin";
}

/** Whatever the student changes for themselves ends following. */
function noticeWandering() {
  let before;
  for (const name of ACTIONS) {
    const note = () => {
      before = address();
    };
    const compare = () => {
      const wasFollowing = before.includes("follow=true") && state.follow;
      if (wasFollowing && (before !== address() || shown.playing)) adjust({ follow: false });
    };
    addEventListener(name, note, { capture: true });
    addEventListener(name, compare);
  }
}

export function followTheTeacher(fromTheStart) {
  if (fromTheStart) adjust({ follow: true });
  button.addEventListener("click", () => {
    adjust({ follow: !state.follow });
    showScreen();
  });
  element("question").addEventListener("chosen", ({ target, detail: choice }) =>
    runTask("Voting", target, () =>
      request(`${partUrl()}/vote`, { method: "PUT", json: { choice } }),
    ),
  );
  onChange(showBar);
  noticeWandering();
  listenLive((news) => {
    if (news.screen === screen) return;
    screen = news.screen;
    showBar();
    showScreen();
  });
}
