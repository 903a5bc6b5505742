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

// A double click on a button that adds or deletes something counts once, whatever has moved into
// its place since.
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

// A page that Back brings out of the browser's memory may no longer show what is stored.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// A cookie, because the server picks the studio's page by it.
document.addEventListener("click", ({ target }) => {
  const mode = target.closest("[data-choose-mode]")?.dataset.chooseMode;
  if (!mode) return;
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore is withheld on plain HTTP
  document.cookie = `mode=${mode}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
});
