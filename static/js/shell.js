// What runs on every page.
import "./lib/fragments.js";
import { listenForDownloads } from "./lib/download.js";
import { listenForUploads } from "./lib/upload.js";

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
