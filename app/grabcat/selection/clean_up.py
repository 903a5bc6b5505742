"""Tidying a whole mask."""

from collections.abc import Sequence

import cv2
import numpy as np

from grabcat.imaging.pixels import Size, in_bands
from grabcat.runtime.arrays import Mask

Points = Sequence[tuple[int, int]]

_SPECK = 0.03  # a piece is a speck below this share of the largest piece's area
_GROWTH = 1 / 400  # the step of `grow` and `shrink`, as a share of the photo's longer side


def fill_holes(mask: Mask, spared: Points) -> Mask:
    """Select what the mask encloses, except holes that hold one of the `spared` points."""
    count, numbers = cv2.connectedComponents((~mask).view(np.uint8), connectivity=4)
    holes = np.asarray(numbers, np.int32)
    open_air = np.zeros(count, bool)
    for side in (holes[0], holes[-1], holes[:, 0], holes[:, -1], [holes[y, x] for x, y in spared]):
        open_air[side] = True
    return np.asarray(mask | ~open_air[holes])


def drop_specks(mask: Mask, spared: Points) -> Mask:
    """Drop the small pieces, except those that hold one of the `spared` points."""
    _, pieces, statistics, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    areas = statistics[:, cv2.CC_STAT_AREA]
    kept = areas >= _SPECK * areas[1:].max(initial=0)
    kept[[pieces[y, x] for x, y in spared]] = True
    return np.asarray(mask & kept[pieces])


def grow(mask: Mask) -> Mask:
    radius = max(1, round(min(max(mask.shape), 16_000) * _GROWTH))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    grown = mask.copy()

    def grow_band(rows: slice) -> None:
        top = max(rows.start - radius, 0)
        wide = cv2.dilate(mask[top : rows.stop + radius].view(np.uint8), disc)
        grown[rows] = wide[rows.start - top : rows.stop - top]

    in_bands(Size.of(mask), grow_band, least_rows=8 * radius)
    return grown


def shrink(mask: Mask) -> Mask:
    return ~grow(~mask)
