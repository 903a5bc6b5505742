// A photo that is opened, dropped or pasted here is clustered here, rather than in the studio.

import { lab } from "./config.js";
import { setUp } from "./controls.js";

/** Add a photo to the list of inputs, if it is not there. */
export function offerInput(value, title) {
  const list = lab.querySelector("[name=input]");
  if (![...list.options].some((option) => option.value === value))
    list.add(new Option(title, value));
}

export function keepOpenedPhotos() {
  document.addEventListener("uploaded", ({ detail: image }) => {
    offerInput(`photo-${image.id}`, image.name);
    setUp({ input: `photo-${image.id}`, follow: false }, null);
  });
}
