// Which segment, and which connected piece of it, each pixel of the screen-sized picture is in.

import { request } from "../lib/http.js";
import { clamp } from "../lib/numbers.js";

export class PieceMap {
  static async load(url, signal) {
    return new PieceMap(new Int32Array(await (await request(url, { signal })).arrayBuffer()));
  }

  constructor(numbers) {
    const [width, height, count] = numbers;
    const part = (index) => numbers.subarray(3 + index * count, 3 + (index + 1) * count);
    Object.assign(this, { width, height, lengths: part(0), pieces: part(1), labels: part(2) });
    this.starts = new Int32Array(count + 1);
    for (let run = 0; run < count; run++)
      this.starts[run + 1] = this.starts[run] + this.lengths[run];
  }

  /** What lies at a place given as shares of the width and height; null where it is transparent. */
  at(across, down) {
    const within = (share, size) => clamp(Math.floor(share * size), 0, size - 1);
    const index = within(down, this.height) * this.width + within(across, this.width);
    const run = this.starts.findIndex((start) => start > index) - 1;
    const label = this.labels[run];
    return label < 0 ? null : { index, label, piece: this.pieces[run] };
  }

  /** Set `mask` to `value` over a piece or, if none is given, a whole segment. */
  fill(mask, { label, piece }, value) {
    const [names, wanted] = piece === undefined ? [this.labels, label] : [this.pieces, piece];
    for (let run = 0; run < names.length; run++) {
      if (names[run] === wanted) mask.fill(value, this.starts[run], this.starts[run + 1]);
    }
    return mask;
  }

  /** For each of `k` segments, the share of its pixels that `mask` holds. */
  coverage(mask, k) {
    const held = new Float64Array(k);
    const areas = new Float64Array(k);
    for (let run = 0; run < this.labels.length; run++) {
      const label = this.labels[run];
      if (label < 0) continue;
      let sum = 0;
      for (let index = this.starts[run], end = this.starts[run + 1]; index < end; index++) {
        sum += mask[index];
      }
      held[label] += sum;
      areas[label] += this.lengths[run];
    }
    return held.map((pixels, label) => pixels / (areas[label] || 1));
  }
}
