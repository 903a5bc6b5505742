// A photo that is opened, dropped or pasted here is clustered here, rather than in the studio.
import { addressAfter } from "./state.js";

export function keepOpenedPhotos() {
  document.addEventListener("uploaded", (event) => {
    event.preventDefault();
    // Loading the page anew puts the photo among the inputs.
    location.assign(addressAfter({ input: `photo-${event.detail.id}`, step: null }));
  });
}
