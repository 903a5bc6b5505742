// The page's one dialog for fragments: whatever htmx swaps into it is shown.
import htmx from "./fragments.js";

export const dialog = document.getElementById("dialog");

document.addEventListener("htmx:after:swap", ({ detail }) => {
  if (detail.ctx.target === dialog) dialog.showModal();
});
document.addEventListener(
  "focusin",
  ({ target }) => target.matches("[data-select-all]") && target.select(),
);
document.getElementById("invite")?.addEventListener("click", ({ currentTarget: source }) => {
  const query = new URLSearchParams({ next: location.pathname + location.search });
  htmx.ajax("GET", `/class/invite?${query}`, { source, target: dialog });
});
