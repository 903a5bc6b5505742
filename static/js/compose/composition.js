// The composition as this page knows it, and saving changes to it.

import { clearError, showError, startTask } from "../lib/feedback.js";
import { requestJson } from "../lib/http.js";
import { clamp } from "../lib/numbers.js";
import { saveInTurn } from "../lib/saving.js";

export const page = document.getElementById("compose");
export const frame = document.getElementById("frame");

/** Fires "change" when a layer moves or is chosen, and "rebuilt" when the server's state replaces
 * the page's. */
class Composition extends EventTarget {
  state = JSON.parse(page.dataset.composition);
  api = `/api/compositions/${this.state.id}`;
  #activeId = this.state.layers.at(-1)?.id;
  #saved = this.#placements();

  get active() {
    return this.state.layers.find(({ id }) => id === this.#activeId);
  }

  activate(id) {
    this.#activeId = id;
    this.dispatchEvent(new Event("change"));
  }

  /** Change the active layer on the page only. `save` sends it to the server. */
  place(changes) {
    const { x, y, height, rotation, ...rest } = { ...this.active.placement, ...changes };
    const { active, state } = this;
    const tall = clamp(height, 0.02, 20);
    const wide = (tall * (active.width / active.height) * state.height) / state.width;
    // The middle stays on the canvas, unless the layer is so large that much of it still shows.
    const beyond = clamp(Math.min(wide, tall) / 2 - 0.35, 0, 1);
    active.placement = {
      ...rest,
      x: clamp(x, -beyond, 1 + beyond),
      y: clamp(y, -beyond, 1 + beyond),
      height: tall,
      rotation: rotation % 360,
    };
    this.dispatchEvent(new Event("change"));
  }

  reorder(step) {
    const { layers } = this.state;
    const from = layers.indexOf(this.active);
    layers.splice(Math.max(from + step, 0), 0, ...layers.splice(from, 1));
  }

  save() {
    const [before, now, state] = [this.#saved, this.#placements(), this.state];
    if (JSON.stringify(before) === JSON.stringify(now)) return;
    this.#saved = now;
    this.dispatchEvent(new Event("change"));
    this.#inTurn("Saving", async () => {
      const answer = await this.#arrange(now);
      // The user may have moved a layer again, and the answer's layers would make it jump back. So
      // use them only if the state was replaced meanwhile.
      if (this.state !== state) return this.#take(answer);
      Object.assign(state, answer, { layers: state.layers });
      this.dispatchEvent(new Event("change"));
    });
  }

  addLayer(image) {
    return this.#inTurn("Cutting out", async () => {
      const answer = await this.#ask("POST", "/layers", { image });
      this.#take(answer, answer.layers.at(-1).id);
    });
  }

  deleteLayer(id) {
    return this.#inTurn("Deleting", async () => {
      if (id in this.#placements()) this.#take(await this.#ask("DELETE", `/layers/${id}`));
    });
  }

  setBackground(background) {
    return this.#inTurn("Changing the background", async () => {
      if (background === this.state.background) return;
      this.#take(await this.#ask("PUT", "/background", { background }));
    });
  }

  /** `changes` may have `canvas` and `round`. */
  setCanvas(changes) {
    return this.#inTurn("Changing the canvas", async () => {
      const { canvas, round } = this.state;
      this.#take(await this.#ask("PUT", "/canvas", { canvas, round, ...changes }));
    });
  }

  /** `direction` is "undo" or "redo". A layer that comes back becomes the active one. */
  move(direction) {
    return this.#inTurn("Working", async () => {
      const [before, answer] = [this.#placements(), await this.#ask("POST", `/${direction}`)];
      this.#take(answer, answer.layers.find(({ id }) => !(id in before))?.id);
    });
  }

  #placements() {
    return Object.fromEntries(this.state.layers.map(({ id, placement }) => [id, placement]));
  }

  #ask(method, path, json) {
    return requestJson(`${this.api}${path}?revision=${this.state.revision}`, { method, json });
  }

  /** Save `placements`. Layers deleted since then are skipped, and new ones stay in front. */
  #arrange(placements) {
    const present = this.#placements();
    const json = Object.fromEntries(Object.entries(placements).filter(([id]) => id in present));
    for (const id in present) json[id] ??= present[id];
    return this.#ask("PUT", "/layers", json);
  }

  #take(state, activeId = this.#activeId) {
    this.state = state;
    this.#saved = this.#placements();
    this.#activeId = activeId in this.#saved ? activeId : state.layers.at(-1)?.id;
    for (const name of ["rebuilt", "change"]) this.dispatchEvent(new Event(name));
  }

  #inTurn(label, work) {
    return saveInTurn(async () => {
      const task = startTask(label);
      clearError(frame);
      try {
        await work();
      } catch (error) {
        showError(frame, error);
        this.#take(await requestJson(this.api));
      } finally {
        page.dataset.revision = this.state.revision;
        task.finish();
      }
    });
  }
}

export const composition = new Composition();
