"""Clicks and strokes: what the user tells a subject finder."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Ints
from grabcat.runtime.errors import InputError

Extent = Literal["auto", "part", "whole"]
Corners = tuple[tuple[int, int], tuple[int, int]]

_MOST_STROKE_POINTS = 2000


@dataclass(frozen=True)
class Hint:
    """A click, or a stroke through several points."""

    points: Sequence[tuple[int, int]]
    keep: bool
    extent: Extent = "auto"  # only the learned model uses this
    view: Corners | None = None  # the zoomed view, if any; the click is then a small fix
    _paths: dict[Size, Ints] = field(default_factory=dict, compare=False, repr=False)

    def path(self, size: Size) -> Ints:
        """Return the (n, 2) points, with enough added between them to hit each superpixel crossed.

        The result is cached, because every later click asks for it again.
        """
        if size not in self._paths:
            check_points(self.points, size)
            corners = np.array(self.points, np.int64).reshape(-1, 2)
            self._paths[size] = corners if len(corners) == 1 else _filled_in(corners, size)
        return self._paths[size]


def _filled_in(corners: Ints, size: Size) -> Ints:
    lengths = np.hypot(*np.diff(corners, axis=0).T)
    step = max(1, np.sqrt(size.pixels) / 200, lengths.sum() / _MOST_STROKE_POINTS)
    lines = zip(pairwise(corners), (lengths // step).astype(int), strict=True)
    between = [np.linspace(*ends, count, endpoint=False) for ends, count in lines]
    return np.vstack([corners, *between]).round().astype(np.int64)


def check_points(points: Iterable[tuple[int, int]], size: Size) -> None:
    for x, y in points:
        if not (0 <= x < size.width and 0 <= y < size.height):
            raise InputError(f"The point ({x}, {y}) lies outside the {size} photo.")
