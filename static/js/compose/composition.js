// The composition as this page knows it, and saving changes to it.

import { showError, startTask } from "../lib/feedback.js";
import { requestJson } from "../lib/http.js";
import { clamp } from "../lib/numbers.js";
import { saveInTurn } from "../lib/saving.js";

export const page = document.getElementById("compose");
export const frame = document.getElementById("frame");

/** Fires "change" when layers move or are chosen, and "rebuilt" when the server's version is taken. */
class Composition extends EventTarget {
  state = JSON.parse(page.dataset.composition);
  api = `/api/compositions/${this.state.id}`;
  #activeId = this.state.layers.at(-1)?.id;
  #saved = this.#placements();
  #earlier = [];

  get active() {
    return this.state.layers.find(({ id }) => id === this.#activeId);
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  activate(id) {
    this.#activeId = id;
    this.dispatchEvent(new Event("change"));
  }

  /** Change the active layer on the page; `save` makes it last. */
  place(changes) {
    const { x, y, height, rotation, ...rest } = { ...this.active.placement, ...changes };
    this.active.placement = {
      ...rest,
      x: clamp(x, -0.25, 1.25),
      y: clamp(y, -0.25, 1.25),
      height: clamp(height, 0.02, 20),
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
    if (JSON.stringify(this.#saved) === JSON.stringify(this.#placements())) return;
    this.#earlier.push(this.#saved);
    this.#send();
  }

  undo() {
    const byId = new Map(this.state.layers.map((layer) => [layer.id, layer]));
    this.state.layers = Object.entries(this.#earlier.pop()).map(([id, placement]) =>
      Object.assign(byId.get(id), { placement }),
    );
    this.#send();
  }

  /** A change that only the server can make, such as adding a layer. */
  rebuild(label, path, options) {
    return this.#inTurn(label, async () => this.#take(await requestJson(this.api + path, options)));
  }

  #placements() {
    return Object.fromEntries(this.state.layers.map(({ id, placement }) => [id, placement]));
  }

  #send() {
    const json = this.#placements();
    this.#saved = json;
    this.dispatchEvent(new Event("change"));
    this.#inTurn("Saving", async () => {
      const url = `${this.api}/layers?revision=${this.state.revision}`;
      const { revision, width, height } = await requestJson(url, { method: "PUT", json });
      Object.assign(this.state, { revision, width, height });
      this.dispatchEvent(new Event("saved"));
    });
  }

  #take(state) {
    const known = new Set(this.state.layers.map(({ id }) => id));
    const sameLayers =
      state.layers.length === known.size && state.layers.every(({ id }) => known.has(id));
    this.state = state;
    this.#saved = this.#placements();
    if (!sameLayers) {
      this.#earlier = [];
      this.#activeId = state.layers.at(-1)?.id;
    }
    for (const name of ["rebuilt", "change", "saved"]) this.dispatchEvent(new Event(name));
  }

  #inTurn(label, work) {
    return saveInTurn(async () => {
      const task = startTask(label);
      try {
        await work();
      } catch (error) {
        showError(frame, error);
        this.#take(await requestJson(this.api));
      } finally {
        task.finish();
      }
    });
  }
}

export const composition = new Composition();
