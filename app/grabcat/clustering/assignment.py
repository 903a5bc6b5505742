"""The assignment step of k-means. It is fast, but gives the same labels as plain float64 code.

Two things save work. First, a point is checked again only when the centres have moved further than
its margin, which is the gap between the distances to its two nearest centres (Hamerly, 2010).
Second, points are checked in float32, in groups called tiles. If rounding could have changed a
point's nearest centre, that point is measured again in float64.
"""

import numpy as np

from grabcat.clustering.points import squared_distance
from grabcat.clustering.screening import SCRATCH, TILE, aligned, lies_in_rows, screen, to_unit_ball
from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.runtime.kernels import kernel


@kernel
def _nearest_exactly(points: Floats, row: int, centers: Floats) -> int:
    nearest, least = 0, np.inf
    for center in range(len(centers)):
        distance = squared_distance(points, row, centers, center)
        if distance < least:
            nearest, least = center, distance
    return nearest


@kernel
def _gather(points: Floats, rows: Array, origin: Floats, radius: float, tile: Floats) -> None:
    """Copy the given rows of `points` into the tile's columns, shifted and scaled.

    It copies a few axes at a time, so that the processor can wait for many cache misses at once.
    """
    axes, scale = points.shape[1], points.dtype.type(1 / radius)
    for axis in range(0, axes - 3, 4):
        out = tile[axis * TILE :]
        shift = origin[axis], origin[axis + 1], origin[axis + 2], origin[axis + 3]
        for column in range(len(rows)):
            for step in range(4):
                value = points[rows[column], np.uint64(axis + step)]
                out[step * TILE + column] = (value - shift[step]) * scale
    for axis in range(axes // 4 * 4, axes):
        out, offset = tile[axis * TILE :], origin[axis]
        for column in range(len(rows)):
            out[column] = (points[rows[column], np.uint64(axis)] - offset) * scale


@kernel
def _gather_rows(points: Floats, rows: Array, origin: Floats, radius: float, tile: Floats) -> None:
    """Copy the rows into the rows of the tile, which may be a little longer."""
    stride, scale = len(tile) // TILE, points.dtype.type(1 / radius)
    for index in range(len(rows)):
        point, out = points[rows[index]], tile[index * stride :]
        for axis in range(len(point)):
            out[axis] = (point[axis] - origin[axis]) * scale


@kernel
def reassign(
    points: Floats,
    weights: Floats,
    labels: Array,
    expiry: Floats,
    centers: Floats,
    drift: Floats,
    totals: Floats,
) -> float:
    """Assign each point to its nearest centre, and return the total weight of those that moved.

    Ties go to the first centre. A point is skipped until `drift[label]` reaches its `expiry`. The
    change in cluster j's weighted coordinate sums is added to row j of `totals`, and the change in
    its weight to the last column of that row.
    """
    axes = points.shape[1]
    origin, radius, factors, squares = to_unit_ball(centers, points)
    tile, scratch = aligned(factors.shape[1] * TILE), aligned(SCRATCH)
    rows = np.empty(TILE, np.uint32)
    moved = 0.0
    cursor, end = np.uint64(0), np.uint64(len(points))
    while cursor < end:
        filled = np.uint64(0)
        while cursor < end and filled < np.uint64(TILE - 16):
            stop = min(end, cursor + np.uint64(TILE) - filled)
            for index in range(cursor, stop):
                rows[filled] = index
                filled += np.uint64(expiry[index] <= drift[labels[index]])
            cursor = stop
        if lies_in_rows(factors):
            _gather_rows(points, rows[:filled], origin, radius, tile)
        else:
            _gather(points, rows[:filled], origin, radius, tile)
        nearest, margins = screen(tile, int(np.int64(filled)), factors, squares, scratch)
        for column in range(filled):
            row, new, margin = rows[column], np.uint32(nearest[column]), margins[column] * radius
            if not margin > 0:
                new, margin = np.uint32(_nearest_exactly(points, row, centers)), 0.0
            expiry[row] = drift[new] + margin
            old = labels[row]
            if new != old:
                labels[row] = new
                weight = weights[row]
                moved += weight
                for axis in range(axes):
                    share = weight * points[row, axis]
                    totals[old, axis] -= share
                    totals[new, axis] += share
                totals[old, axes] -= weight
                totals[new, axes] += weight
    return moved


@kernel
def misfit(
    points: Floats, weights: Floats, labels: Ints, centers: Floats
) -> tuple[float, float, int]:
    """Return J, the largest squared distance from a point to its centre, and that point's row."""
    total, largest, farthest = 0.0, 0.0, 0
    for row in range(len(points)):
        distance = squared_distance(points, row, centers, labels[row])
        total += weights[row] * distance
        if distance > largest:
            largest, farthest = distance, row
    return total, largest, farthest
