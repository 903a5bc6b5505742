// The row of backgrounds, with its colour picker and upload button.
import htmx from "./fragments.js";

const WHITE = "#ffffff";
const row = document.getElementById("backgrounds");

/** Show the chosen background's name, because its tooltip cannot be seen without a mouse. */
function nameChoice() {
  const label = document.getElementById("background-name");
  const radio = row.querySelector(':checked:not([value="none"])');
  if (label) label.textContent = radio?.ariaLabel ?? "";
}

/** Show `background` as the chosen one, without choosing it. */
export function markBackground(background) {
  if (background.startsWith("#") && background !== WHITE) {
    for (const input of row.querySelectorAll(":is(.own-colour, .colour) input")) {
      input.value = background;
    }
    row.querySelector(".own-colour rect").setAttribute("fill", background);
  }
  for (const radio of row.querySelectorAll("[type=radio]")) {
    radio.checked = radio.value === background;
  }
  nameChoice();
}

export function listenForBackgrounds(choose) {
  function pick({ value }) {
    markBackground(value);
    choose(value);
  }

  row.addEventListener("change", ({ target }) => pick(target));
  row.addEventListener("uploaded", async ({ detail }) => {
    choose(`image:${detail.id}`);
    const url = row.dataset.url ?? "/backgrounds";
    await htmx.ajax("GET", `${url}?chosen=image:${detail.id}`, { target: row, source: row });
    // The upload button, which had the focus, has been replaced.
    row.querySelector(":checked")?.focus();
    nameChoice();
  });
  nameChoice();
}
