// The finish of a photo or a batch as this page knows it, and the controls that change it.
import { listenForBackgrounds, markBackground } from "./background-picker.js";
import { listenForCanvas, showCanvasChoice } from "./canvas-picker.js";

const holder = document.querySelector("[data-finish]");
const controls = [...document.querySelectorAll("[data-finish-controls] [name]")];
const looks = JSON.parse(document.getElementById("looks")?.dataset.looks ?? "{}");
let saved = JSON.parse(holder.dataset.finish);
let save;

export let finish = saved;

function lookOf({ portrait, outline, canvas }) {
  if (portrait) return "profile";
  if (canvas === "subject" && outline) return "sticker";
  return canvas ? "product" : "plain";
}

function show() {
  const usualMargin = { subject: 0.02, null: 0 }[finish.canvas] ?? 0.1;
  const values = { ...finish, margin: finish.margin ?? usualMargin };
  for (const control of controls) {
    const value = values[control.name];
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "checkbox") control.checked = value;
    else control.value = value;
    if (control.name === "margin") control.disabled = finish.portrait;
    if (control.type === "range") showShare(control);
  }
  for (const radio of document.getElementsByName("look")) {
    radio.checked = radio.value === lookOf(finish);
  }
  showCanvasChoice(finish.canvas);
}

function showShare(slider) {
  slider.nextElementSibling.textContent = `${Math.round(1000 * slider.valueAsNumber) / 10}%`;
}

export async function changeFinish(fields) {
  const wanted = { ...finish, ...fields };
  finish = wanted;
  show();
  if (await save("finish", wanted)) {
    saved = wanted;
  } else if (finish === wanted) {
    finish = saved;
    show();
  }
}

function chooseLook(name) {
  const { finish: fields, background } = looks[name];
  markBackground(background);
  save("background", { background });
  changeFinish({ ...fields, edges: finish.edges, frame: finish.frame });
}

/** `saveChoice(part, json)` stores the finish or the background, and resolves to whether it could. */
export function listenForFinish(saveChoice) {
  save = saveChoice;
  listenForBackgrounds((background) => save("background", { background }));
  listenForCanvas((canvas) => changeFinish(canvas ? { canvas } : { canvas, margin: null }));
  document
    .getElementById("looks")
    ?.addEventListener("change", ({ target }) => chooseLook(target.value));
  for (const control of controls) {
    const property = { checkbox: "checked", range: "valueAsNumber" }[control.type] ?? "value";
    control.addEventListener("change", () => changeFinish({ [control.name]: control[property] }));
    if (control.type === "range") control.addEventListener("input", () => showShare(control));
  }
  show();
}
