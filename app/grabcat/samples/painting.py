"""A small canvas for generated pictures: gradients and antialiased shapes."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import ImageColor

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Array, Floats, Pixels

Paint = str | Array  # a CSS colour, or RGB values that broadcast to (h, w, 3)


class Canvas:
    """Lengths are in picture heights: y runs from 0 to 1 and x from 0 to `width`.

    A shape is an (h, w) array of coverage from 0 to 1.
    """

    def __init__(self, size: Size) -> None:
        self.size = size
        self.width = size.width / size.height
        self.x = (np.arange(size.width, dtype=np.float32)[None, :] + 0.5) / size.height
        self.y = (np.arange(size.height, dtype=np.float32)[:, None] + 0.5) / size.height
        self._colours = np.zeros((*size.shape, 3), np.float32)

    def fill(self, paint: Paint, shape: Floats | None = None) -> None:
        if shape is None:
            self._colours[:] = _rgb(paint)
            return
        left, top, width, height = cv2.boundingRect((shape > 0.002).view(np.uint8))
        box = np.s_[top : top + height, left : left + width]
        colours = np.broadcast_to(_rgb(paint), self._colours.shape)
        self._colours[box] += (colours[box] - self._colours[box]) * shape[box][..., None]

    def ellipse(self, x: float, y: float, across: float, down: float | None = None) -> Floats:
        down = down or across
        reach = np.hypot((self.x - x) / across, (self.y - y) / down)
        return self._edge((1 - reach) * min(across, down))

    def polygon(self, corners: Sequence[tuple[float, float]] | Array) -> Floats:
        return self._drawn(corners, width=None)

    def line(self, points: Sequence[tuple[float, float]] | Array, width: float) -> Floats:
        return self._drawn(points, width)

    def below(self, horizon: Floats | float) -> Floats:
        return np.broadcast_to(self._edge(self.y - horizon), self.size.shape)

    def glow(self, x: float, y: float, across: float, down: float | None = None) -> Floats:
        sideways = np.exp(-(((self.x - x) / across) ** 2))
        glow: Floats = sideways * np.exp(-(((self.y - y) / (down or across)) ** 2))
        return glow

    def wave(self, rng: np.random.Generator, level: float, height: float) -> Floats:
        """Return a wavy horizon, as one y for each column."""
        waves = (np.sin(self.x * rate + rng.uniform(0, 7)) / rate for rate in (2.0, 4.3, 9.1))
        return np.asarray(level + 2 * height * sum(waves), np.float32)

    def pixels(self, rng: np.random.Generator, grain: float = 0) -> Pixels:
        noise = rng.standard_normal((*self.size.shape, 1), np.float32) * grain if grain else 0
        pixels: Pixels = (self._colours + noise).round().clip(0, 255).astype(np.uint8)
        return pixels

    def _edge(self, depth: Array) -> Floats:
        return np.asarray((depth * self.size.height + 0.5).clip(0, 1), np.float32)

    def _drawn(self, points: Sequence[tuple[float, float]] | Array, width: float | None) -> Floats:
        ink = np.zeros(self.size.shape, np.uint8)
        path = [(np.asarray(points) * self.size.height * 16).round().astype(np.int32)]
        if width is None:
            cv2.fillPoly(ink, path, 255, cv2.LINE_AA, shift=4)
        else:
            thickness = max(1, round(width * self.size.height))
            cv2.polylines(ink, path, False, 255, thickness, cv2.LINE_AA, shift=4)
        return ink * np.float32(1 / 255)


def gradient(position: Array, *paints: Paint) -> Floats:
    """Interpolate between evenly spaced colours as `position` goes from 0 to 1."""
    stops = np.array([_rgb(paint) for paint in paints])
    places = np.linspace(0, 1, len(stops))
    channels = [np.interp(position, places, channel) for channel in stops.T]
    return np.stack(channels, axis=-1, dtype=np.float32)


def _rgb(paint: Paint) -> Floats:
    return np.asarray(ImageColor.getrgb(paint) if isinstance(paint, str) else paint, np.float32)
