"""A float32 copy of a k-d tree's points, for measuring a whole leaf with vector instructions.

With many dimensions a search must open most leaves. The rough distances rule out nearly all of a
leaf's points, and the few that remain are measured exactly, so the result does not change.
"""

import math
from typing import NamedTuple

import numpy as np

from grabcat.clustering.screening import aligned
from grabcat.runtime.arrays import Floats
from grabcat.runtime.kernels import approximate_kernel, kernel

_LANES = 32  # the compiled loops take this many values at a time
_FAR = 1e15  # where an empty column lies
# The scaled coordinates are within 1 of zero. These bound what rounding does to a squared distance.
_RELATIVE_ERROR, _ERROR_PER_AXIS = 2e-3, 2.0**-22
_SLACK_PER_AXIS = 1e-10


class LeafBlocks(NamedTuple):
    values: Floats  # (leaves, axes + 1, columns); the last row holds 1 / size
    origin: Floats
    scale: float

    @classmethod
    def room_for(cls, leaves: int, columns: int, lows: Floats, highs: Floats) -> "LeafBlocks":
        """Empty blocks for points within a box. The axes are padded to a multiple of four."""
        shape = leaves, -(-len(lows) // 4) * 4 + 1, -(-columns // _LANES) * _LANES
        values = aligned(math.prod(shape)).reshape(shape)
        values[:, 0] = _FAR
        return cls(values, (lows + highs) / 2, 2 / max(float((highs - lows).max()), 1e-100))


@kernel
def place(blocks: LeafBlocks, leaf: int, column: int, point: Floats, size: float) -> None:
    """Store a cluster's point and size. A size of 0 empties the column."""
    values = blocks.values
    if size == 0:
        values[leaf, 0, column] = _FAR
        return
    for axis in range(len(point)):
        values[leaf, axis, column] = (point[axis] - blocks.origin[axis]) * blocks.scale
    values[leaf, -1, column] = 1 / size


@approximate_kernel
def measure_leaf(blocks: LeafBlocks, leaf: int, point: Floats, rough: Floats) -> None:
    """Fill `rough` with each column's squared distance from `point`, which is a stored column."""
    values, width = blocks.values, np.uint64(len(rough))
    block = np.uint64(leaf)
    for column in range(width):
        rough[column] = 0
    for first in range(0, values.shape[1] - 1, 4):
        a, b, c, d = point[first], point[first + 1], point[first + 2], point[first + 3]
        axis = np.uint64(first)
        for column in range(width):
            u = values[block, axis, column] - a
            v = values[block, axis + np.uint64(1), column] - b
            w = values[block, axis + np.uint64(2), column] - c
            x = values[block, axis + np.uint64(3), column] - d
            rough[column] = rough[column] + u * u + v * v + w * w + x * x


@kernel
def rough_limit(blocks: LeafBlocks, best: float, size: float, ward: bool) -> tuple[float, float]:
    """A cluster is farther than `best` if its rough distance is above the first of these values
    plus the second divided by its size."""
    axes = blocks.values.shape[1]
    limit = min(best * blocks.scale**2, _FAR) * (1 + _RELATIVE_ERROR + axes * _ERROR_PER_AXIS)
    fixed, per_size = (limit / (2 * size), limit / 2) if ward else (limit, 0.0)
    return np.float32(fixed + axes * _SLACK_PER_AXIS), np.float32(per_size)  # type: ignore[return-value]


@approximate_kernel
def next_within(
    blocks: LeafBlocks, leaf: int, rough: Floats, limit: tuple[float, float], start: int
) -> int:
    """The first column from `start` that may be within the limit, or the width if there is none."""
    values, last, block = blocks.values, np.uint64(blocks.values.shape[1] - 1), np.uint64(leaf)
    first = np.int32(len(rough))
    for column in range(np.uint64(len(rough))):
        number = np.int32(column)
        within = rough[column] <= limit[0] + limit[1] * values[block, last, column]
        first = min(first, number if within & (number >= np.int32(start)) else np.int32(len(rough)))
    return int(first)
