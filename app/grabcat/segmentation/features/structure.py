"""Features of how lightness varies around a pixel."""

from itertools import pairwise

import cv2
import numpy as np

from grabcat.imaging.smoothing import blur
from grabcat.runtime.arrays import Array
from grabcat.segmentation.grid import Grid

_ORIENTATIONS = 8
_CELL = 4  # pixels from a descriptor's centre to the centre of each of its four cells


def gradient(grid: Grid) -> Array:
    return np.hypot(*_slopes(grid))[..., None]


def edges(grid: Grid) -> Array:
    smooth = (blur(grid.lightness, 1) * 2.55).round().astype(np.uint8)
    return blur(cv2.Canny(smooth, 30, 75) * np.float32(1 / 255), 4)[..., None]


def texture(grid: Grid) -> Array:
    levels = [grid.lightness, *(blur(grid.lightness, sigma) for sigma in (1, 2, 4))]
    return np.dstack([_energy(fine - coarse) for fine, coarse in pairwise(levels)])


def fine_texture(grid: Grid) -> Array:
    return _energy(grid.lightness - blur(grid.lightness, 1))[..., None]


def sift(grid: Grid) -> Array:
    """A small, dense form of the SIFT descriptor (Lowe, 2004)."""
    across, down = _slopes(grid)
    strength = np.hypot(across, down)[..., None]
    turns = np.arctan2(down, across)[..., None] * np.float32(_ORIENTATIONS / (2 * np.pi))
    half = _ORIENTATIONS / 2
    away = np.abs(
        (turns - np.arange(_ORIENTATIONS, dtype=np.float32) + half) % _ORIENTATIONS - half
    )
    histograms = blur(strength * np.maximum(1 - away, 0), _CELL)

    padded = np.pad(histograms, ((_CELL, _CELL), (_CELL, _CELL), (0, 0)), mode="edge")
    height, width = grid.size.shape
    shifts = (0, 2 * _CELL)
    cells = np.dstack([padded[y : y + height, x : x + width] for y in shifts for x in shifts])
    # The constant keeps a flat area's noise from being scaled up to look like structure.
    cells /= np.sqrt(np.einsum("yxc,yxc->yx", cells, cells))[..., None] + np.float32(0.5)
    return cells


def _energy(detail: Array) -> Array:
    return np.asarray(np.log(blur(np.abs(detail), 3) + np.float32(0.3)))


def _slopes(grid: Grid) -> tuple[Array, Array]:
    smooth = blur(grid.lightness, 1)
    return cv2.Sobel(smooth, -1, 1, 0, scale=1 / 8), cv2.Sobel(smooth, -1, 0, 1, scale=1 / 8)
