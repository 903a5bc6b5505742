// Painting a mask over the picture.

const pack = (...rgba) => new Uint32Array(Uint8Array.from(rgba).buffer)[0];

export const SELECTED = {
  inside: 0,
  outside: pack(16, 16, 24, 140),
  edge: pack(255, 138, 61, 255),
};
export const HOVERED = {
  inside: pack(255, 255, 255, 72),
  outside: 0,
  edge: pack(255, 255, 255, 255),
};

export class Overlay {
  #canvas;
  #style;
  #image;

  constructor(canvas, style) {
    this.#canvas = canvas;
    this.#style = style;
  }

  clear() {
    this.#canvas.hidden = true;
  }

  paint(mask, width, height) {
    if (this.#image?.width !== width || this.#image.height !== height) {
      Object.assign(this.#canvas, { width, height });
      this.#image = new ImageData(width, height);
    }
    const pixels = new Uint32Array(this.#image.data.buffer);
    const { inside, outside, edge } = this.#style;
    // About two CSS pixels, however large the picture is shown.
    const shown = this.#canvas.parentElement.getBoundingClientRect().width;
    const reach = Math.max(1, Math.round((2 * width) / shown));
    for (let y = 0; y < height; y++) {
      const row = y * width;
      const above = Math.max(y - reach, 0) * width;
      const below = Math.min(y + reach, height - 1) * width;
      for (let x = 0; x < width; x++) {
        if (!mask[row + x]) {
          pixels[row + x] = outside;
          continue;
        }
        const left = x < reach ? 0 : x - reach;
        const right = x + reach < width ? x + reach : width - 1;
        const deep = mask[above + x] & mask[below + x] & mask[row + left] & mask[row + right];
        pixels[row + x] = deep ? inside : edge;
      }
    }
    this.#canvas.getContext("2d").putImageData(this.#image, 0, 0);
    this.#canvas.hidden = false;
  }
}
