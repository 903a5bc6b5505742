// What runs on every page.
import "./lib/dialogs.js";
import { listenForDownloads } from "./lib/download.js";
import { listenForUploads } from "./lib/upload.js";

// A link's secret must not stay on a projected screen.
if (location.pathname.startsWith("/enter/")) history.replaceState(null, "", "/");
listenForUploads();
listenForDownloads();

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (menu !== except) menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest(".menu-items > :is(a, button)") ? null : target.closest(".menu"));
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
