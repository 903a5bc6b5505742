"""What the lab clusters: a few thousand distinct, weighted points."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from grabcat.clustering.distinct import distinct_points
from grabcat.clustering.points import cluster_means
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.resize import resize_nearest
from grabcat.lab.point_sets import PLANE
from grabcat.lab.setup import Space
from grabcat.runtime.arrays import Array, Floats, Ints, Mask, Pixels

PICTURE_SIDE = 600
MOST_POINTS = 10_000

# How wide a range of each channel one point may stand for. The last always leaves few enough.
_COLOUR_STEPS = (1, 2, 3, 4, 5, 6, 8, 12, 16)
_COLOUR_STEPS_WITH_POSITION = (32, 64, 128, 256)


# Lab points are (a + 128, L, b + 128): lightness points up in the cube, and none is negative.
_LAB_ORDER, _LAB_SHIFT = [1, 0, 2], np.array([128.0, 0, 128])


class WeightedPoints(NamedTuple):
    points: Floats  # (n, d): x, y in a plane; a colour in a picture, then perhaps x, y
    weights: Floats  # (n,) how many members each stands for
    members: Ints  # the point of each pixel, row by row, or of each dot in the plane
    size: Size
    scatter: float = 0  # the part of J that lies within the points, the same for any centres
    visible: Mask | None = None  # (h, w), if some pixels are transparent and so are no members
    space: Space = "rgb"

    def colours_of(self, points: Array) -> Pixels:
        """The sRGB colours of any points or centres in a picture, along the last axis."""
        colours = np.asarray(points[..., :3], np.float32)
        if self.space == "lab" and colours.size:
            lab = (colours.reshape(1, -1, 3) - _LAB_SHIFT)[..., _LAB_ORDER].astype(np.float32)
            colours = 255 * cv2.cvtColor(lab, cv2.COLOR_Lab2RGB).reshape(colours.shape)
        return np.asarray((colours + 0.5).clip(0, 255), np.uint8)

    def by_pixel(self, values: Array, outside: int) -> Array:
        """From one value for each member to one for each pixel or dot."""
        if self.visible is None:
            return values
        every = np.full(self.visible.size, outside, values.dtype)
        every[self.visible.ravel()] = values
        return every

    def means(self, clusters: Ints) -> Floats:
        return cluster_means(self.points, self.weights, clusters)

    @property
    def axes(self) -> int:
        return int(self.points.shape[1])


def plane_points(dots: Floats) -> WeightedPoints:
    return WeightedPoints(*distinct_points(dots.clip(0, PLANE)), PLANE)


def picture_points(pixels: Pixels, space: Space = "rgb", position: float = 0) -> WeightedPoints:
    """Pixels that are nearly alike travel together, as one point at their mean.

    That bounds the cost of a run, and with `scatter` J is still exact for the pixels.
    `position` is the weight of x and y.
    """
    size = Size.of(pixels).within(PICTURE_SIDE)
    # Smooth shrinking would blend in colours that the picture does not have.
    small = resize_nearest(pixels, size)
    visible = small[..., 3] > 0 if has_alpha(small) and small[..., 3].any() else None
    shown = slice(None) if visible is None else visible.ravel()
    colours = small[..., :3].reshape(-1, 3)[shown]
    values, cells = _in_space(colours, space), np.empty((len(colours), 0), int)
    if position:
        places = np.indices(size.shape)[::-1].reshape(2, -1).T[shown]
        values = np.c_[values, places * (position * 255 / max(size))]
        cells = places // math.ceil(max(size) / math.isqrt(MOST_POINTS))
    for step in _COLOUR_STEPS_WITH_POSITION if position else _COLOUR_STEPS:
        keys = np.ascontiguousarray(np.c_[colours // np.uint16(step), cells])
        _, weights, members = distinct_points(keys)
        if len(weights) <= MOST_POINTS:
            break
    points = np.stack([np.bincount(members, axis) / weights for axis in values.T], axis=1)
    scatter = float(((values - points[members]) ** 2).sum())
    return WeightedPoints(points, weights, members, size, scatter, visible, space)


def _in_space(colours: Pixels, space: Space) -> Floats:
    if space == "rgb":
        return colours.astype(np.float64)
    lab = cv2.cvtColor(colours[None] * np.float32(1 / 255), cv2.COLOR_RGB2Lab)[0]
    return np.asarray(lab[:, _LAB_ORDER] + _LAB_SHIFT)
