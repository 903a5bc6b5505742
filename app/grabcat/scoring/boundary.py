"""Boundary F (Perazzi et al., 2016): how closely the outline of a mask follows the true one."""

import math

import numpy as np

from grabcat.runtime.arrays import Ints, Mask, Pixels
from grabcat.runtime.kernels import kernel

TOLERANCE = 0.008  # of the picture's diagonal


class TrueBoundary:
    """The true outline, prepared for scoring many masks.

    A pixel is on an outline if it differs from its neighbour to the right, below, or below and to
    the right.
    """

    def __init__(self, foreground: Mask) -> None:
        radius = math.ceil(TOLERANCE * math.hypot(*foreground.shape))
        self._half_widths = np.sqrt(radius**2 - np.arange(radius + 1) ** 2).astype(np.int64)
        outline = np.zeros(foreground.shape, np.uint8)
        _trace(foreground.view(np.uint8), np.zeros_like(outline), outline)
        self._points = np.flatnonzero(outline.view(bool))
        self._near = np.zeros_like(outline)
        _paint_discs(self._points, self._half_widths, self._near)
        self._scratch = outline

    def f_score(self, mask: Mask) -> float:
        """The harmonic mean of precision and recall: the share of each outline near the other."""
        drawn, right = _trace(mask.view(np.uint8), self._near, self._scratch)
        if not drawn or not len(self._points):
            return float(drawn == len(self._points))
        precision = right / drawn
        recall = _count_reached(self._points, self._half_widths, self._scratch) / len(self._points)
        return 2 * precision * recall / (precision + recall) if right else 0.0


@kernel
def _trace(mask: Pixels, near: Pixels, outline: Pixels) -> tuple[int, int]:
    """Draw the mask's outline into `outline`. Count its pixels, and those inside `near`."""
    height, width = mask.shape
    total = close = 0
    for y in range(height):
        row, below, line, zone = mask[y], mask[min(y + 1, height - 1)], outline[y], near[y]
        for x in range(width - 1):
            line[x] = (row[x] ^ row[x + 1]) | (row[x] ^ below[x]) | (row[x] ^ below[x + 1])
        line[width - 1] = row[width - 1] ^ below[width - 1]
        # 32-bit sums let the compiler vectorise this loop.
        in_row = close_in_row = np.int32(0)
        for x in range(width):
            in_row = np.int32(in_row + line[x])
            close_in_row = np.int32(close_in_row + (line[x] & zone[x]))
        total += int(in_row)
        close += int(close_in_row)
    return total, close


@kernel
def _paint_discs(points: Ints, half_widths: Ints, near: Pixels) -> None:
    height, width = near.shape
    radius = len(half_widths) - 1
    for point in points:
        y, x = divmod(point, width)
        for row in range(max(y - radius, 0), min(y + radius + 1, height)):
            half = half_widths[abs(row - y)]
            near[row, max(x - half, 0) : x + half + 1] = 1


@kernel
def _count_reached(points: Ints, half_widths: Ints, outline: Pixels) -> int:
    height, width = outline.shape
    radius = len(half_widths) - 1
    reached = 0
    for point in points:
        y, x = divmod(point, width)
        for step in range(2 * radius + 1):
            away = (step + 1) // 2  # the nearest rows first
            row = y + away if step % 2 else y - away
            if not 0 <= row < height:
                continue
            span = outline[row, max(x - half_widths[away], 0) : x + half_widths[away] + 1]
            seen = np.uint8(0)
            for index in range(len(span)):
                seen = np.uint8(seen | span[index])
            if seen:
                reached += 1
                break
    return reached
