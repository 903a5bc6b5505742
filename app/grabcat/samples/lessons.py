"""Generated scenes that each teach one lesson about clustering colours."""

import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Pixels
from grabcat.samples.painting import Canvas, gradient


def shapes(size: Size, seed: int) -> Pixels:
    """Objects of different hues on a gradient. They compete for centres, causing local minima."""
    canvas, rng = Canvas(size), np.random.default_rng(seed)
    hue = (212 + 137 * seed) % 360
    tones = _tone(hue, 55, 30), _tone(hue - 12, 55, 62), _tone(hue - 35, 50, 90)
    canvas.fill(gradient(0.85 * canvas.y + 0.1 * canvas.x, *tones))
    for place, turn in enumerate(rng.permutation([75, 140, 175, 205, 275])):
        x = canvas.width * (0.16 + 0.17 * place) + rng.uniform(-0.02, 0.02)
        y = 0.29 + 0.42 * ((place + seed) % 2) + rng.uniform(-0.06, 0.06)
        corners = (0, 4, 0, 3, 6)[(place + seed) % 5]
        _object(canvas, x, y, rng.uniform(0.15, 0.19), hue + turn, corners, rng.uniform(0, 7))
    return canvas.pixels(rng)


def apple(size: Size) -> Pixels:
    """An apple that colour alone can separate from its background."""
    canvas = Canvas(size)
    x = canvas.width / 2
    canvas.fill(gradient(canvas.y, "#dfe3e8", "#faf7f0"))
    canvas.fill("#8d8a84", 0.4 * canvas.glow(x + 0.05, 0.85, 0.3, 0.04))
    canvas.fill("#5b4a1e", canvas.line([(x, 0.3), (x + 0.01, 0.19), (x + 0.05, 0.12)], 0.02))
    body = np.maximum(*(canvas.ellipse(x + side, 0.55, 0.24, 0.3) for side in (-0.09, 0.09)))
    from_light = np.hypot(canvas.x - x + 0.12, canvas.y - 0.42) / 0.5
    canvas.fill(gradient(from_light, "#a5d645", "#6cb022", "#2f6d16"), body)
    return canvas.pixels(np.random.default_rng(0))


def twins(size: Size) -> Pixels:
    """Two objects share a colour, so only position tells them apart."""
    canvas = Canvas(size)
    canvas.fill(gradient(canvas.y, "#cfe0ea", "#f2f0e8"))
    for across in (0.23, 0.77):
        _object(canvas, canvas.width * across, 0.5, 0.31, hue=355)
    return canvas.pixels(np.random.default_rng(0))


def lamplight(size: Size) -> Pixels:
    """A ball and an unevenly lit wall. Parts of the wall differ more than the wall and ball do."""
    canvas = Canvas(size)
    from_lamp = np.hypot(canvas.x - 0.15, canvas.y - 0.1) / 1.5
    canvas.fill(gradient(from_lamp, "#fff6dc", "#d9b986", "#7d6242", "#2a2018"))
    _object(canvas, canvas.width / 2, 0.6, 0.17, hue=12)
    return canvas.pixels(np.random.default_rng(0))


def _object(
    canvas: Canvas, x: float, y: float, radius: float, hue: int, corners: int = 0, turn: float = 0
) -> None:
    """A ball, or a regular polygon, lit from the upper left."""
    shape = canvas.ellipse(x, y, radius)
    if corners:
        angles = turn + np.arange(corners) * 2 * np.pi / corners
        reach = radius * (1 + 0.7 / corners)
        shape = canvas.polygon(np.c_[x + reach * np.cos(angles), y + reach * np.sin(angles)])
    from_light = np.hypot(canvas.x - x + radius * 0.4, canvas.y - y + radius * 0.45) / radius
    tones = (_tone(hue, 80, lightness) for lightness in (66, 52, 45, 36))
    canvas.fill(gradient(from_light / 1.7, *tones), shape)


def _tone(hue: int, saturation: int, lightness: int) -> str:
    return f"hsl({hue % 360}, {saturation}%, {lightness}%)"
