// A photo that is opened here is clustered here, rather than in the studio.
import { addressAfter } from "./state.js";

export function keepOpenedPhotos() {
  // In this role the upload joins the library and is announced, but the page stays.
  document.querySelector(".masthead [data-upload]").dataset.upload = "layer";
  document.addEventListener("uploaded", ({ detail: image }) => {
    // Loading the page anew puts the photo among the inputs.
    location.assign(addressAfter({ input: `photo-${image.id}`, step: null }));
  });
}
