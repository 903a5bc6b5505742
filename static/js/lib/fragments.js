// Configures htmx to retry like our own requests, and to show errors instead of swapping them in.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { clearError, showError } from "./feedback.js";
import { errorFrom, patientFetch } from "./http.js";

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  ctx.fetch = patientFetch;
});

document.addEventListener("htmx:after:request", (event) => {
  const { response, sourceElement, text } = event.detail.ctx;
  if (response.status >= 400) {
    event.preventDefault();
    showError(sourceElement, errorFrom(response.status, text));
  } else if (sourceElement.closest("[data-error-scope]")) {
    clearError(sourceElement);
  }
});

export default htmx;
