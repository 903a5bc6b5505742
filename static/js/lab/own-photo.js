// A photo that is opened, dropped or pasted here is clustered here, rather than in the studio.
import { addressAfter } from "./state.js";

export function keepOpenedPhotos() {
  document.addEventListener("uploaded", ({ detail: image }) => {
    // Loading the page anew puts the photo among the inputs.
    location.assign(addressAfter({ input: `photo-${image.id}`, step: null }));
  });
}
