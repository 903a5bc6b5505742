// The page's one dialog for fragments: whatever htmx swaps into it is shown.
import "./fragments.js";

export const dialog = document.getElementById("dialog");

document.addEventListener("htmx:after:swap", ({ detail }) => {
  if (detail.ctx.target === dialog) dialog.showModal();
});
document.addEventListener(
  "focusin",
  ({ target }) => target.matches("[data-select-all]") && target.select(),
);
document.addEventListener("htmx:after:swap", ({ detail }) => {
  if (detail.ctx.sourceElement?.matches("[hx-get='/me']"))
    document.querySelector(".newcomer")?.remove();
});
