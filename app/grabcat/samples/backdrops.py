"""Generated backgrounds for cut-outs."""

import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Pixels
from grabcat.samples.painting import Canvas, gradient


def beach(size: Size) -> Pixels:
    canvas, rng = Canvas(size), np.random.default_rng(1)
    canvas.fill(gradient(canvas.y / 0.5, "#3d8fdc", "#8cc8f0", "#e6f4fa"))
    for x, y, across in ((0.25, 0.16, 0.2), (0.42, 0.2, 0.16), (1.15, 0.27, 0.24)):
        canvas.fill("white", 0.8 * canvas.glow(x, y, across, 0.035))
    canvas.fill(
        gradient((canvas.y - 0.48) / 0.2, "#1673a8", "#2fb4c4", "#9fe3da"), canvas.below(0.48)
    )
    shore = canvas.wave(rng, 0.68, 0.014)
    canvas.fill("#fbfdfc", canvas.below(shore))
    sand = gradient((canvas.y - 0.68) / 0.32, "#d9bd8c", "#f0dab0", "#f5e4c0")
    canvas.fill(sand, canvas.below(shore + canvas.wave(rng, 0.016, 0.005)))
    return canvas.pixels(rng, grain=1.2)


def meadow(size: Size) -> Pixels:
    canvas, rng = Canvas(size), np.random.default_rng(4)
    canvas.fill(gradient(canvas.y / 0.6, "#6db3ee", "#bfe0f7", "#fdf6df"))
    canvas.fill("#fffbe6", canvas.glow(1.2, 0.16, 0.17))
    hills = (
        (0.46, "#a9cdb4", "#8dbb97"),
        (0.56, "#8bc162", "#5c9e45"),
        (0.7, "#6cb03f", "#357a2c"),
    )
    for level, top, bottom in hills:
        grass = gradient((canvas.y - level) / 0.3, top, bottom)
        canvas.fill(grass, canvas.below(canvas.wave(rng, level, 0.035)))
    return canvas.pixels(rng, grain=1.2)


def sunset(size: Size) -> Pixels:
    canvas, rng = Canvas(size), np.random.default_rng(7)
    canvas.fill(gradient(canvas.y / 0.62, "#2c2a66", "#a3467e", "#f5835a", "#ffd58a"))
    canvas.fill("#ffe9b8", 0.7 * canvas.glow(0.36, 0.5, 0.22))
    canvas.fill("#fff6dc", canvas.ellipse(0.36, 0.5, 0.065))
    for level, colour in ((0.6, "#b8546b"), (0.69, "#7a3560"), (0.81, "#3f2148")):
        canvas.fill(colour, canvas.below(canvas.wave(rng, level, 0.035)))
    return canvas.pixels(rng, grain=1.2)


def studio(size: Size) -> Pixels:
    canvas = Canvas(size)
    canvas.fill(gradient(canvas.y, "#59616e", "#6b7480", "#7d8692", "#6f7884", "#a4abb4"))
    canvas.fill("#eef1f4", 0.8 * canvas.glow(canvas.width / 2, 0.5, 0.55, 0.45))
    return canvas.pixels(np.random.default_rng(0), grain=0.8)
