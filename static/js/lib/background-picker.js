// The row of backgrounds, with its colour well and upload button.
import htmx from "./fragments.js";

export function listenForBackgrounds(choose) {
  const row = document.getElementById("backgrounds");

  function chooseColour(well) {
    Object.assign(well.previousElementSibling, { value: well.value, checked: true });
    choose(well.value);
  }

  row.addEventListener("change", ({ target }) => {
    if (target.type === "color") chooseColour(target);
    else choose(target.value);
  });
  // Opening the well already chooses its colour, since closing it unchanged fires nothing.
  row.addEventListener("click", ({ target }) => target.type === "color" && chooseColour(target));
  row.addEventListener("uploaded", ({ detail }) => {
    choose(`image:${detail.id}`);
    htmx.ajax("GET", `/backgrounds?chosen=image:${detail.id}`, { target: row, source: row });
  });
}
