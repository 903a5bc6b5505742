"""What the lab clusters: a few thousand distinct, weighted points."""

import math
from typing import NamedTuple

import numpy as np

from grabcat.clustering.distinct import distinct_points
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.resize import resize_nearest
from grabcat.lab.point_sets import PLANE
from grabcat.runtime.arrays import Array, Floats, Ints, Mask, Pixels

PICTURE_SIDE = 600
MOST_POINTS = 10_000

# How wide a range of each channel one point may stand for. The last always leaves few enough.
_COLOUR_STEPS = (1, 2, 3, 4, 5, 6, 8, 12, 16)
_COLOUR_STEPS_WITH_POSITION = (32, 64, 128, 256)


class WeightedPoints(NamedTuple):
    points: Floats  # (n, d): x, y in a plane; r, g, b in a picture, then perhaps x, y
    weights: Floats  # (n,) how many members each stands for
    members: Ints  # the point of each pixel, row by row, or of each dot in the plane
    size: Size
    scatter: float = 0  # the part of J that lies within the points, the same for any centres
    visible: Mask | None = None  # (h, w), if some pixels are transparent and so are no members

    def by_pixel(self, values: Array, outside: int) -> Array:
        """From one value for each member to one for each pixel or dot."""
        if self.visible is None:
            return values
        every = np.full(self.visible.size, outside, values.dtype)
        every[self.visible.ravel()] = values
        return every

    def means(self, clusters: Ints) -> Floats:
        sums = [np.bincount(clusters, axis * self.weights) for axis in self.points.T]
        return np.asarray(np.stack(sums, axis=1) / np.bincount(clusters, self.weights)[:, None])

    @property
    def axes(self) -> int:
        return int(self.points.shape[1])


def plane_points(dots: Floats) -> WeightedPoints:
    return WeightedPoints(*distinct_points(dots.clip(0, PLANE)), PLANE)


def picture_points(pixels: Pixels, position: bool) -> WeightedPoints:
    """Pixels that are nearly alike travel together, as one point at their mean.

    That bounds the cost of a run, and with `scatter` J is still exact for the pixels.
    """
    size = Size.of(pixels).within(PICTURE_SIDE)
    # Smooth shrinking would blend in colours that the picture does not have.
    small = resize_nearest(pixels, size)
    visible = small[..., 3] > 0 if has_alpha(small) and small[..., 3].any() else None
    shown = slice(None) if visible is None else visible.ravel()
    colours = small[..., :3].reshape(-1, 3)[shown]
    values, cells = colours.astype(np.float64), np.empty((len(colours), 0), int)
    if position:
        places = np.indices(size.shape)[::-1].reshape(2, -1).T[shown]
        values = np.c_[values, places * (255 / max(size))]
        cells = places // math.ceil(max(size) / math.isqrt(MOST_POINTS))
    for step in _COLOUR_STEPS_WITH_POSITION if position else _COLOUR_STEPS:
        keys = np.ascontiguousarray(np.c_[colours // np.uint16(step), cells])
        _, weights, members = distinct_points(keys)
        if len(weights) <= MOST_POINTS:
            break
    points = np.stack([np.bincount(members, axis) / weights for axis in values.T], axis=1)
    return WeightedPoints(
        points, weights, members, size, float(((values - points[members]) ** 2).sum()), visible
    )
