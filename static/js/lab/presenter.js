// Presenter mode: full screen, large type, and tabs that fold away.
import { show, shown } from "./shown.js";
import { state } from "./state.js";

const root = document.documentElement;
const button = document.getElementById("present");
const tabs = document.getElementById("lab");

export const isPresenting = () => shown.presenting;

/** While presenting, the open tab takes room from the views only when it is unfolded. */
export const unfoldTab = (unfolded) => tabs.classList.toggle("unfolded", unfolded);

export function present(on) {
  root.classList.toggle("presenting", on);
  show({ presenting: on });
  button.textContent = on ? "Stop presenting" : "Present";
  // Where full screen is refused, as on an iPhone, the large type alone still helps.
  if (on) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

export function listenForPresenter() {
  button.addEventListener("click", () => {
    present(!isPresenting());
    if (isPresenting()) button.blur();
  });
  // A click on the open tab folds it away again.
  tabs.querySelector(".tabs").addEventListener("click", ({ target }) => {
    if (!isPresenting() || !target.matches("input")) return;
    unfoldTab(target.value === state.tab ? undefined : true);
  });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
}
