// The composition as this page knows it, and saving changes to it.

import { clearError, showError, startTask } from "../lib/feedback.js";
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
  #undoSteps = [];
  /** A restored layer has a new id, while older steps know it by the one before. */
  #restoredAs = new Map();

  get active() {
    return this.state.layers.find(({ id }) => id === this.#activeId);
  }

  get canUndo() {
    return this.#undoSteps.length > 0;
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
    const [before, now, state] = [this.#saved, this.#placements(), this.state];
    if (JSON.stringify(before) === JSON.stringify(now)) return;
    this.#saved = now;
    this.dispatchEvent(new Event("change"));
    this.#inTurn("Saving", async () => {
      const answer = await this.#arrange(now);
      this.#undoSteps.push(async () => this.#take(await this.#arrange(before)));
      // Taking the answer would jerk a layer that has moved on since, so only do it if need be.
      if (this.state !== state) return this.#take(answer);
      const { revision, width, height } = answer;
      Object.assign(state, { revision, width, height });
      this.dispatchEvent(new Event("change"));
    });
  }

  addLayer(image) {
    return this.#inTurn("Cutting out", async () => {
      const answer = await this.#ask("POST", "/layers", { image });
      const { id } = answer.layers.at(-1);
      this.#undoSteps.push(async () => this.#take(await this.#delete(id)));
      this.#take(answer, id);
    });
  }

  deleteLayer(id) {
    return this.#inTurn("Deleting", async () => {
      const before = this.#placements();
      if (!(id in before)) return;
      const answer = await this.#delete(id);
      this.#undoSteps.push(() => this.#restore(id, before));
      this.#take(answer);
    });
  }

  setBackground(background) {
    const put = (choice) => this.#ask("PUT", "/background", { background: choice });
    return this.#inTurn("Changing the background", async () => {
      const before = this.state.background;
      if (background === before) return;
      const answer = await put(background);
      this.#undoSteps.push(async () => this.#take(await put(before)));
      this.#take(answer);
    });
  }

  undo() {
    return this.#inTurn("Undoing", () => this.#undoSteps.pop()?.());
  }

  #placements() {
    return Object.fromEntries(this.state.layers.map(({ id, placement }) => [id, placement]));
  }

  #currentId(id) {
    return this.#restoredAs.has(id) ? this.#currentId(this.#restoredAs.get(id)) : id;
  }

  #ask(method, path, json) {
    return requestJson(this.api + path, { method, json });
  }

  /** Layers may have come or gone since `placements` were noted; new ones stay in front. */
  #arrange(placements) {
    const present = this.#placements();
    const noted = Object.entries(placements)
      .map(([id, placement]) => [this.#currentId(id), placement])
      .filter(([id]) => id in present);
    const json = Object.fromEntries(noted);
    for (const id in present) json[id] ??= present[id];
    return this.#ask("PUT", `/layers?revision=${this.state.revision}`, json);
  }

  #delete(id) {
    return this.#ask("DELETE", `/layers/${this.#currentId(id)}`);
  }

  async #restore(id, placements) {
    this.state = await this.#ask("POST", `/layers/${id}/restore?revision=${this.state.revision}`);
    this.#restoredAs.set(id, this.state.layers.at(-1).id);
    this.#take(await this.#arrange(placements), this.#currentId(id));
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
        task.finish();
      }
    });
  }
}

export const composition = new Composition();
