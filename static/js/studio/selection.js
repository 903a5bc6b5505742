// The page's copy of the selection. The server holds the real one.
import { showError, startTask } from "../lib/feedback.js";
import { requestJson } from "../lib/http.js";
import { inTurn, saveInTurn } from "../lib/saving.js";
import { api, frame } from "./elements.js";

export function expand({ width, height, runs }) {
  const mask = new Uint8Array(width * height);
  let start = 0;
  runs.forEach((length, run) => {
    if (run % 2) mask.fill(1, start, start + length);
    start += length;
  });
  return mask;
}

/** Fires "change" whenever the mask does, "saved" once the server has caught up, and "split"
 * with the new settings when a step makes or undoes a split. */
class Selection extends EventTarget {
  mask = null;
  state = null;
  #unanswered = 0;

  get isEmpty() {
    return !this.mask?.includes(1);
  }

  load() {
    return this.#inTurn(() => this.#read(), inTurn);
  }

  /** Send an operation. `foresee(mask)` may paint its effect now, ahead of the answer. */
  apply(operation, foresee) {
    document.dispatchEvent(new Event("worked-on"));
    if (foresee && this.mask) {
      foresee(this.mask);
      this.dispatchEvent(new Event("change"));
    }
    return this.#inTurn(async (signal) => {
      try {
        const url = `${api}/selection?screen=true&revision=${this.state.revision}`;
        return await requestJson(url, { method: "POST", json: operation, signal });
      } catch (error) {
        showError(frame, error);
        return this.#read();
      }
    });
  }

  #read() {
    return requestJson(`${api}/selection?screen=true`);
  }

  #inTurn(ask, queue = saveInTurn) {
    this.#unanswered += 1;
    return queue(async () => {
      const controller = new AbortController();
      const task = startTask("Updating the selection", () => controller.abort());
      try {
        this.state = await ask(controller.signal);
        const { settings } = this.state;
        if (settings) this.dispatchEvent(new CustomEvent("split", { detail: settings }));
      } catch (error) {
        showError(frame, error);
      } finally {
        task.finish();
        this.#unanswered -= 1;
      }
      // If later clicks are still pending, this answer would erase what was painted for them.
      if (this.#unanswered > 0 || !this.state) return;
      this.mask = expand(this.state.screen);
      this.dispatchEvent(new Event("change"));
      this.dispatchEvent(new Event("saved"));
    });
  }
}

export const selection = new Selection();
