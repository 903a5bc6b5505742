// What runs on every page.
import "./lib/dialogs.js";
import { listenForDownloads } from "./lib/download.js";
import "./lib/menus.js";
import { mendBrokenPictures } from "./lib/pictures.js";
import { listenForUploads } from "./lib/upload.js";

const YEAR_IN_SECONDS = 365 * 24 * 3600;

// A link's secret must not stay on a projected screen.
if (location.pathname.startsWith("/enter/")) history.replaceState(null, "", "/");
listenForUploads();
listenForDownloads();
mendBrokenPictures();

// Ignore the second click of a double click on a `data-once` button, even if another element has
// moved under the pointer.
let clickedOnce = false;
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2) {
      clickedOnce = Boolean(event.target.closest("[data-once]"));
    } else if (clickedOnce) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

// A page restored from the back/forward cache may be out of date, so reload it.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// The mode is kept in a cookie, because the server needs it to choose the studio's page.
document.addEventListener("click", ({ target }) => {
  const mode = target.closest("[data-choose-mode]")?.dataset.chooseMode;
  if (!mode) return;
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore is withheld on plain HTTP
  document.cookie = `mode=${mode}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
});
