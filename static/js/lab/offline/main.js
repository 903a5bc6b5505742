// A saved lesson: the lab's views over recorded runs, with controls for only what is held.

import { config, element, lab } from "../config.js";
import { drawAnotherBy, followSettings } from "../controls.js";
import { openPart } from "../guide.js";
import { useSource } from "../packets.js";
import { onChange, parse, state } from "../state.js";
import { addViews } from "../views.js";
import { titleOf } from "../words.js";

const { choices, answers, contents } = JSON.parse(element("recorded").textContent);
const held = (name) => choices[state.part - 1]?.[name];

async function recorded(address) {
  const [path, query] = address.split("?");
  const wanted = Object.entries(parse(query));
  const answer = answers.find(
    (one) => one.path === path && wanted.every(([name, value]) => one.settings[name] === value),
  );
  if (!answer) throw new Error("This file does not hold that run. Open the part again.");
  const bytes = Uint8Array.from(atob(contents[answer.content]), (letter) => letter.charCodeAt(0));
  const isPacked = path.startsWith("/api/") && !path.endsWith("original");
  const stream = new Blob([bytes]).stream();
  return new Response(isPacked ? stream.pipeThrough(new DecompressionStream("gzip")) : stream);
}

function offerWhatIsHeld() {
  for (const control of lab.querySelectorAll("[data-held]")) {
    const names = control.dataset.held.split(" ");
    control.hidden = !names.some(held);
    const list = control.matches("select") ? control : control.querySelector(":scope > select");
    if (!list || control.hidden || names.length > 1 || names[0] === "space") continue;
    const values = [...held(list.name)].sort((one, other) => one - other);
    const title = (value) => (titleOf(value) ? `${titleOf(value)} linkage` : value);
    list.replaceChildren(...values.map((value) => new Option(title(value), value)));
  }
  const { tab } = parse(config.lessons[0].parts[state.part - 1].query);
  for (const radio of lab.querySelectorAll("[name=tab]:is([value=seeds], [value=k])")) {
    radio.closest("label").hidden = radio.value !== tab;
  }
  followSettings();
}

let offeredFor;
useSource(recorded);
drawAnotherBy((name) => held(name)[(held(name).indexOf(state[name]) + 1) % held(name).length]);
addViews();
onChange(() => {
  if (offeredFor !== state.part) offerWhatIsHeld();
  offeredFor = state.part;
});
const part = Math.min(parse(location.search).part || 1, config.lessons[0].parts.length);
openPart(config.lessons[0], part);
