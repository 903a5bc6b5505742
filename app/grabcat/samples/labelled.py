"""Generated scenes, each with the exact mask of its foreground."""

from typing import NamedTuple

import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Floats, Mask, Pixels
from grabcat.samples.painting import Canvas, gradient


class LabelledPicture(NamedTuple):
    pixels: Pixels
    mask: Mask


_COATS = (("#f2a24a", "#c9691f"), ("#9aa0ab", "#565c68"), ("#4a4650", "#26242b"))


def sitting_cat(size: Size, seed: int = 0) -> LabelledPicture:
    """A striped cat on a floor. Seed 0 gives a ginger cat in front of a teal wall."""
    canvas, rng = Canvas(size), np.random.default_rng(seed)
    hue = (180 + 67 * seed) % 360
    canvas.fill(gradient(canvas.y / 0.75, f"hsl({hue}, 38%, 42%)", f"hsl({hue}, 42%, 68%)"))
    canvas.fill(gradient((canvas.y - 0.72) / 0.28, "#cfc6bb", "#efe9e0"), canvas.below(0.72))
    x = canvas.width / 2 + rng.uniform(-0.2, 0.05)
    canvas.fill("#4d4238", 0.55 * canvas.glow(x + 0.04, 0.89, 0.3, 0.035))

    body = _cat_outline(canvas, x)
    light, dark = _COATS[seed % len(_COATS)]
    canvas.fill(gradient((canvas.x - x + 0.2) / 1.1 + canvas.y / 6, light, dark), body)
    stripes = np.sin(canvas.y * 70 - np.abs(canvas.x - x) * 22) - 0.9 + np.abs(canvas.x - x) * 4.5
    canvas.fill(dark, body * (stripes * 6).clip(0, 0.8) * canvas.below(0.5))
    canvas.fill("#fff3e2", canvas.ellipse(x, 0.64, 0.075, 0.14))
    _paint_face(canvas, x)
    return LabelledPicture(canvas.pixels(rng, grain=2), body > 0.5)


def _cat_outline(canvas: Canvas, x: float) -> Floats:
    turn = np.linspace(0, 1, 30)
    tail = np.stack([x + 0.15 + 0.22 * np.sin(turn * 2.1), 0.85 - 0.33 * turn**2], axis=1)
    parts = [
        canvas.ellipse(x, 0.35, 0.17, 0.145),
        canvas.ellipse(x, 0.64, 0.155, 0.24),
        canvas.ellipse(x, 0.76, 0.21, 0.135),
        canvas.line(tail, 0.055),
    ]
    for side in (-1, 1):
        ear = [(x + side * 0.165, 0.32), (x + side * 0.15, 0.12), (x + side * 0.03, 0.22)]
        parts += [canvas.polygon(ear), canvas.ellipse(x + side * 0.065, 0.875, 0.06, 0.035)]
    outline: Floats = np.max(parts, axis=0)
    return outline


def _paint_face(canvas: Canvas, x: float) -> None:
    for side in (-1, 1):
        ear = [(x + side * 0.14, 0.25), (x + side * 0.135, 0.16), (x + side * 0.075, 0.215)]
        canvas.fill("#f2a9a6", canvas.polygon(ear))
        canvas.fill("#fff3e2", canvas.ellipse(x + side * 0.03, 0.415, 0.042, 0.033))
        canvas.fill("#fff3e2", canvas.ellipse(x + side * 0.065, 0.88, 0.052, 0.027))
        canvas.fill("#a8d65c", canvas.ellipse(x + side * 0.07, 0.335, 0.032))
        canvas.fill("#201c22", canvas.ellipse(x + side * 0.07, 0.335, 0.014, 0.026))
        canvas.fill("white", canvas.ellipse(x + side * 0.07 - 0.009, 0.323, 0.007))
    canvas.fill("#d9707a", canvas.polygon([(x - 0.02, 0.38), (x + 0.02, 0.38), (x, 0.404)]))


def balloons(size: Size, seed: int = 0) -> LabelledPicture:
    """A few shaded balloons in front of a sky with a gradient."""
    canvas, rng = Canvas(size), np.random.default_rng(seed)
    canvas.fill(gradient(canvas.y, "#2f6fc4", "#8fc3ee", "#fde9cf"))
    mask = np.zeros(size.shape, bool)
    hues = rng.permutation([352, 28, 50, 140, 285])
    for place, hue in enumerate(hues):
        x = canvas.width * (0.14 + 0.18 * place) + rng.uniform(-0.02, 0.02)
        y, radius = 0.3 + 0.24 * (place % 2) + rng.uniform(-0.08, 0.08), rng.uniform(0.11, 0.145)
        knot = y + radius * 1.2
        drop = np.linspace(0, 0.3, 20)
        canvas.fill("white", canvas.line(np.c_[x + 0.012 * np.sin(drop * 24), knot + drop], 0.002))
        tie = [(x, knot - 0.01), (x - 0.014, knot + 0.018), (x + 0.014, knot + 0.018)]
        shape = np.maximum(canvas.ellipse(x, y, radius, radius * 1.2), canvas.polygon(tie))
        from_light = np.hypot(canvas.x - x + radius * 0.35, canvas.y - y + radius * 0.5) / radius
        tones = (f"hsl({hue}, 85%, {lightness}%)" for lightness in (80, 58, 50, 44, 34))
        canvas.fill(gradient(from_light / 1.8, *tones), shape)
        mask |= shape > 0.5
    return LabelledPicture(canvas.pixels(rng, grain=2), mask)
