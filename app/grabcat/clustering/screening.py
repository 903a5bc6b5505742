"""A fast float32 search for each point's nearest centre, with a bound on its rounding error.

Each point is a column of a tile, so loops over the points compile to SIMD instructions. Four
centres and four axes are processed at a time, which keeps the numbers in registers.
"""

from typing import NamedTuple

import numpy as np

from grabcat.runtime.arrays import Array, Floats
from grabcat.runtime.kernels import approximate_kernel, kernel

TILE = 256
_FLOAT32_ERROR = 2.0**-23
_FAR = 1e30

Four = tuple[float, float, float, float]


class UnitCenters(NamedTuple):
    """Centres that are shifted and scaled into the unit ball, where float32's error is known.

    In |x - c|² = |x|² + (|c|² - 2c·x), only the part in brackets depends on the centre. We call
    that part the score. The numbers of centres and of axes are padded to multiples of four.
    """

    origin: Floats
    radius: float
    factors: Floats  # (centres, axes): -2c
    squares: Floats  # (centres,): |c|²


@kernel
def to_unit_ball(centers: Floats, points: Floats) -> UnitCenters:
    """Scale the centres. The origin has the points' dtype, so shifting them needs no conversion."""
    count, axes = centers.shape
    origin = np.zeros(axes, points.dtype)
    for center in range(count):
        for axis in range(axes):
            origin[axis] += centers[center, axis] / count
    lengths = np.zeros(count)
    largest = 1e-300
    for center in range(count):
        for axis in range(axes):
            lengths[center] += (centers[center, axis] - origin[axis]) ** 2
        largest = max(largest, lengths[center])
    radius = np.sqrt(largest)
    factors = np.zeros(((count + 3) // 4 * 4, (axes + 3) // 4 * 4), np.float32)
    squares = np.full(len(factors), _FAR, np.float32)
    for center in range(count):
        squares[center] = lengths[center] / largest
        for axis in range(axes):
            factors[center, axis] = -2 * (centers[center, axis] - origin[axis]) / radius
    return UnitCenters(origin, radius, factors, squares)


@kernel
def aligned(length: int) -> Floats:
    """Return zeros that start on a cache line. A SIMD load across two lines is half as fast."""
    room = np.zeros(length + 16, np.float32)
    skip = np.int64(-room.ctypes.data % np.uint64(64)) // 4
    return room[skip : skip + length]


@approximate_kernel
def _four(values: Floats, row: int, start: int) -> Four:
    return (
        values[row, start],
        values[row, start + 1],
        values[row, start + 2],
        values[row, start + 3],
    )


@approximate_kernel
def _add_products(total: float, one: Four, other: Four) -> float:
    return total + one[0] * other[0] + one[1] * other[1] + one[2] * other[2] + one[3] * other[3]


# The first four rows of the scratch array hold scores. These are the offsets of the other rows.
_BEST, _SECOND, _NEAREST, _LENGTH, _MARGIN = (row * TILE for row in range(4, 9))
SCRATCH = 9 * TILE


@approximate_kernel
def screen(tile: Floats, factors: Floats, squares: Floats, scratch: Floats) -> tuple[Array, Floats]:
    """Return the nearest centre and the margin for each column of the flat (axes, TILE) `tile`.

    The margin is a lower bound on how much farther away the second nearest centre is. If it is not
    above 0, the centre may be wrong.
    """
    for column in range(TILE):
        scratch[_BEST + column] = scratch[_SECOND + column] = _FAR
        scratch[_LENGTH + column] = 0
    for axis in range(factors.shape[1]):
        values = tile[axis * TILE :]
        for column in range(TILE):
            scratch[_LENGTH + column] += values[column] * values[column]

    for first in range(0, len(factors), 4):
        for offset in range(4):
            square = squares[first + offset]
            for column in range(TILE):
                scratch[offset * TILE + column] = square
        for axis in range(0, factors.shape[1], 4):
            a, b = _four(factors, first, axis), _four(factors, first + 1, axis)
            c, d = _four(factors, first + 2, axis), _four(factors, first + 3, axis)
            values = tile[axis * TILE :]
            for i in range(TILE):
                x = values[i], values[TILE + i], values[2 * TILE + i], values[3 * TILE + i]
                scratch[i] = _add_products(scratch[i], a, x)
                scratch[TILE + i] = _add_products(scratch[TILE + i], b, x)
                scratch[2 * TILE + i] = _add_products(scratch[2 * TILE + i], c, x)
                scratch[3 * TILE + i] = _add_products(scratch[3 * TILE + i], d, x)
        _keep_two_best(scratch, first)

    error = np.float32((factors.shape[1] + 8) * _FLOAT32_ERROR)
    for column in range(TILE):
        length = scratch[_LENGTH + column]
        slack = error * (length + length + np.float32(2))
        near = np.sqrt(length + scratch[_BEST + column] + slack)
        scratch[_MARGIN + column] = np.sqrt(length + scratch[_SECOND + column] - slack) - near
    return scratch[_NEAREST:_LENGTH], scratch[_MARGIN:]


@approximate_kernel
def _keep_two_best(scratch: Floats, first: int) -> None:
    for column in range(TILE):
        best, second = scratch[_BEST + column], scratch[_SECOND + column]
        nearest = scratch[_NEAREST + column]
        for offset in range(4):
            score = scratch[offset * TILE + column]
            nearest = np.float32(first + offset) if score < best else nearest
            loser = best if score < best else score
            best = score if score < best else best
            second = loser if loser < second else second
        scratch[_BEST + column], scratch[_SECOND + column] = best, second
        scratch[_NEAREST + column] = nearest
