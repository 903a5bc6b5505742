"""A fast float32 search for each point's nearest centre, with a bound on its rounding error.

With few axes, each point is a column of a tile, so loops over the points compile to SIMD
instructions. With many axes it is a row, and the loops over the axes do. Four centres are processed
at a time, which keeps the numbers in registers.
"""

from typing import NamedTuple

import numpy as np

from grabcat.runtime.arrays import Array, Floats
from grabcat.runtime.kernels import approximate_kernel, kernel, summing_kernel

TILE = 256
_WIDE = 48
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
def aligned(length: int) -> Floats:
    """Return zeros that start on a cache line. A SIMD load across two lines is half as fast."""
    room = np.zeros(length + 16, np.float32)
    skip = np.int64(-room.ctypes.data % np.uint64(64)) // 4
    return room[skip : skip + length]


@kernel
def lies_in_rows(factors: Floats) -> bool:
    """Copying points into rows is quicker, but then each centre costs a little more."""
    centers, axes = factors.shape
    return bool(axes >= max(_WIDE, 5 * centers))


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
    step = 16 if axes >= _WIDE else 4
    shape = (count + 3) // 4 * 4, (axes + step - 1) // step * step
    factors = aligned(shape[0] * shape[1]).reshape(shape)
    squares = np.full(len(factors), _FAR, np.float32)
    for center in range(count):
        squares[center] = lengths[center] / largest
        for axis in range(axes):
            factors[center, axis] = -2 * (centers[center, axis] - origin[axis]) / radius
    return UnitCenters(origin, radius, factors, squares)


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
def _score_columns(tile: Floats, factors: Floats, first: int, scratch: Floats) -> None:
    """Add to the scores of four centres, for the points in the columns of a tile."""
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


@summing_kernel
def _score_rows(tile: Floats, count: int, factors: Floats, first: int, scratch: Floats) -> None:
    """The same for the first `count` rows of a tile. Two rows at a time share each load."""
    axes = np.uint64(factors.shape[1])
    a, b, c, d = factors[first], factors[first + 1], factors[first + 2], factors[first + 3]
    for row in range(0, count, 2):
        start = np.uint64(row) * axes
        xa = xb = xc = xd = ya = yb = yc = yd = np.float32(0)
        for axis in range(axes):
            x, y = tile[start + axis], tile[start + axes + axis]
            xa, xb, xc, xd = xa + x * a[axis], xb + x * b[axis], xc + x * c[axis], xd + x * d[axis]
            ya, yb, yc, yd = ya + y * a[axis], yb + y * b[axis], yc + y * c[axis], yd + y * d[axis]
        for offset, (one, other) in enumerate(((xa, ya), (xb, yb), (xc, yc), (xd, yd))):
            scratch[offset * TILE + row] += one
            scratch[offset * TILE + row + 1] += other


@summing_kernel
def _square_lengths(tile: Floats, count: int, factors: Floats, lengths: Floats) -> None:
    axes, in_rows = factors.shape[1], lies_in_rows(factors)
    for column in range(TILE):
        lengths[column] = 0
    for row in range(count if in_rows else 0):
        values, total = tile[row * axes :], np.float32(0)
        for axis in range(axes):
            total += values[axis] * values[axis]
        lengths[row] = total
    for axis in range(0 if in_rows else axes):
        values = tile[axis * TILE :]
        for column in range(TILE):
            lengths[column] += values[column] * values[column]


@approximate_kernel
def screen(
    tile: Floats, count: int, factors: Floats, squares: Floats, scratch: Floats
) -> tuple[Array, Floats]:
    """Estimate the nearest centre of each of the `count` points in the flattened `tile`.

    Also return a lower bound on how much farther the second nearest centre is. If that bound is not
    above 0, the estimate may be wrong.
    """
    for column in range(TILE):
        scratch[_BEST + column] = scratch[_SECOND + column] = _FAR
    _square_lengths(tile, count, factors, scratch[_LENGTH:])
    for first in range(0, len(factors), 4):
        for offset in range(4):
            square = squares[first + offset]
            for column in range(TILE):
                scratch[offset * TILE + column] = square
        if lies_in_rows(factors):
            _score_rows(tile, count, factors, first, scratch)
        else:
            _score_columns(tile, factors, first, scratch)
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
