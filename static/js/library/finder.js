// Searching and sorting the user's library, and selecting several items.
import htmx from "../lib/fragments.js";

const form = document.getElementById("finder");
const library = document.querySelector(".library");
const shelves = [...document.querySelectorAll("[data-shelf] .cards")];
// The page comes with the newest first.
const ages = new Map(
  shelves.flatMap(({ children }) => [...children].map((one, age) => [one, age])),
);
const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;
const ORDERS = {
  "": (one, other) => ages.get(one) - ages.get(other),
  oldest: (one, other) => ages.get(other) - ages.get(one),
  name: (one, other) => byName(one.dataset.name, other.dataset.name),
  worked: (one, other) =>
    ("worked" in other.dataset) - ("worked" in one.dataset) || ORDERS[""](one, other),
};

const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
/** The checkboxes of visible items only, so that items hidden by a search are never deleted. */
const ticks = (state = "") => [
  ...library.querySelectorAll(`li:not([hidden]) .card-tick input${state}`),
];

function arrange() {
  const { q, order } = Object.fromEntries(new FormData(form));
  const words = folded(q).split(/\s+/);
  for (const shelf of shelves) {
    const items = [...shelf.children].sort(ORDERS[order] ?? ORDERS[""]);
    for (const item of items) {
      item.hidden = !words.every((word) => folded(item.dataset.name).includes(word));
    }
    shelf.append(...items);
    shelf.parentElement.hidden = items.every((item) => item.hidden);
  }
  document.getElementById("nothing-found").hidden = shelves.some(
    (one) => !one.parentElement.hidden,
  );
  // So that Back and reload return to the same view.
  const query = new URLSearchParams(Object.entries({ q, order }).filter(([, value]) => value));
  history.replaceState(null, "", `/?${query}`.replace(/\?$/, ""));
  count();
}

function count() {
  const button = form.querySelector("[data-delete-chosen]");
  button.disabled = !ticks(":checked").length;
  button.querySelector("span").textContent = ticks(":checked").length || "";
}

function act({ target }) {
  if (target.closest("[data-choosing]")) {
    const choosing = library.classList.toggle("choosing");
    for (const tick of library.querySelectorAll(".card-tick input")) tick.checked = false;
    form.querySelector(choosing ? "[data-choose-all]" : "[data-choosing]").focus();
  } else if (target.closest("[data-choose-all]")) {
    for (const tick of ticks()) tick.checked = true;
  } else if (target.closest("[data-delete-chosen]")) {
    const query = new URLSearchParams(ticks(":checked").map(({ name, value }) => [name, value]));
    htmx.ajax("GET", `/library/delete?${query}`, { target: "#dialog", source: target });
  }
  count();
}

if (form) {
  const given = new URLSearchParams(location.search);
  for (const name of ["q", "order"]) form.elements[name].value = given.get(name) ?? "";
  form.addEventListener("input", arrange);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", act);
  library.addEventListener("change", count);
  arrange();
}
