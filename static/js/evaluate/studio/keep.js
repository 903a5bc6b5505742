// In the studio: keeping what is shown as a figure, or the selection as ground truth.
import { runTask } from "../../lib/feedback.js";
import { requestJson } from "../../lib/http.js";
import { oneAtATime, saveInTurn, upToDate } from "../../lib/saving.js";

const menu = document.getElementById("keep");
const form = document.getElementById("keep-figure");
const opener = menu.querySelector("summary");
const status = document.getElementById("keep-status");
const studio = document.getElementById("studio");
const segmenting = studio?.dataset.mode === "segment";
const showsSegments = () => segmenting && studio.dataset.view !== "composite";

async function segmentationShown() {
  await upToDate();
  const { stage } = await import("../../studio/stage.js");
  const view = showsSegments() ? studio.dataset.view : "mean";
  return { view, settings: stage.result?.settings, segment: stage.segment };
}

const keep = oneAtATime((path, json, report) => {
  status.replaceChildren();
  return runTask("Keeping", form, async (signal) => {
    const send = () => {
      const { revision } = document.querySelector("main").dataset;
      const url = `${menu.dataset.url}${path}?revision=${revision}`;
      return requestJson(url, { method: "POST", json, signal });
    };
    report(await saveInTurn(send));
  });
});

opener.addEventListener("click", () => {
  status.replaceChildren();
  const { kind } = form.elements;
  if (!showsSegments()) kind.value = "composite";
  else if (kind.value === "composite") kind.value = "successful";
});

menu.addEventListener("keydown", (event) => {
  // The studio's keys must not act on the photo while this is in use.
  if (menu.open && event.key !== "Escape") event.stopPropagation();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { kind, note } = Object.fromEntries(new FormData(form));
  const figure = { kind, note, ...(segmenting && (await segmentationShown())) };
  keep("/figures", figure, ({ count, needed, same_as: twin }) => {
    form.elements.note.value = "";
    const kept = twin
      ? `Kept, but figure ${twin} has the same settings, so the two count as one.`
      : "Kept.";
    const have = count > needed ? count : `${count} of ${needed}`;
    status.textContent = `${kept} You have ${have} ${kind} figures.`;
  });
});

document.getElementById("keep-truth")?.addEventListener("click", () => {
  keep("/truth", undefined, ({ id, name }) => {
    const link = document.createElement("a");
    status.append("Saved in ", Object.assign(link, { href: `/evaluate/${id}`, text: name }));
  });
});
