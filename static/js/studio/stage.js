// The picture on the stage: the chosen view of the newest segmentation.
import { clearError, showError, startTask } from "../lib/feedback.js";
import { latestOnly } from "../lib/http.js";
import { loadPicture, setAspect, showPicture } from "../lib/pictures.js";
import { expectChange } from "../lib/saving.js";
import { api, chosen, frame, studio } from "./elements.js";
import { PieceMap } from "./piece-map.js";

const viewButton = (view) => studio.querySelector(`[name="view"][value="${view}"]`);

/** Fires "shown" when a picture is displayed, and "cancelled" if loading a new result is cancelled.
 * `result` is the segmentation that it shows. */
class Stage extends EventTarget {
  result = null;
  segment = 0;
  #wanted = null;
  #nextSignal = latestOnly();

  /** Show a new segmentation: `{ query, settings, k }`. */
  present(result) {
    this.#wanted = result;
    this.segment = Math.min(this.segment, result.k - 1);
    return this.refresh();
  }

  async refresh() {
    const result = this.#wanted;
    if (!result) return;
    const view = chosen("view");
    const path =
      view === "composite"
        ? `${api}/exports/composite?`
        : `${api}/views/${view}?${result.query}&segment=${this.segment}`;
    const signal = this.#nextSignal();
    const task = startTask("Drawing", () => this.#cancel());
    const arrive = expectChange();
    if (this.result) frame.classList.add("waiting");
    try {
      const [picture, map] = await Promise.all([
        loadPicture(`${path}&screen=true`, signal),
        result.map ?? PieceMap.load(`${api}/pieces?${result.query}`, signal),
      ]);
      this.result = Object.assign(result, { map });
      showPicture(document.getElementById("picture"), picture);
      setAspect(frame, picture.width / picture.height);
      document.getElementById("save-view").href = path;
      document.getElementById("download-labels").href = `${api}/views/labels?${result.query}`;
      studio.dataset.view = view;
      clearError(frame);
      frame.classList.remove("waiting");
      this.dispatchEvent(new Event("shown"));
    } catch (error) {
      showError(frame, error);
    } finally {
      task.finish();
      arrive();
    }
  }

  /** Go back to the view that is on screen. */
  #cancel() {
    this.#nextSignal();
    frame.classList.remove("waiting");
    if (this.result) viewButton(studio.dataset.view).checked = true;
    if (this.#wanted === this.result) return;
    this.#wanted = this.result;
    this.dispatchEvent(new Event("cancelled"));
  }

  choose(view) {
    viewButton(view).checked = true;
    return this.refresh();
  }
}

export const stage = new Stage();
