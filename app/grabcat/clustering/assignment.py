"""The assignment step of k-means: fast, yet the same as plain float64 arithmetic.

Two things save work. A point is looked at again only once the centres have drifted further than
its margin, the gap between its nearest and second nearest centre (Hamerly's bound). And those that
are looked at are measured a tile at a time in float32; where rounding could have changed the
winner, the point is measured again in float64.
"""

import numpy as np

from grabcat.clustering.points import squared_distance
from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.runtime.kernels import approximate_kernel, kernel

TILE = 256
AXES_PER_PASS = 4
FLOAT32_ERROR = 2.0**-23
FAR = 1e30


@kernel
def _nearest_exactly(points: Floats, row: int, centers: Floats) -> int:
    nearest, least = 0, np.inf
    for center in range(len(centers)):
        distance = squared_distance(points, row, centers, center)
        if distance < least:
            nearest, least = center, distance
    return nearest


@approximate_kernel
def _screen(tile: Floats, centers: Floats, nearest: Array, margins: Floats) -> None:
    """Find each column's nearest centre and a lower bound on its margin, in float32."""
    distance = np.empty(TILE, np.float32)
    best = np.full(TILE, FAR, np.float32)
    second = np.full(TILE, FAR, np.float32)
    for center in range(len(centers)):
        for column in range(TILE):
            distance[column] = 0
        for axis in range(0, len(tile), AXES_PER_PASS):
            c0, c1 = centers[center, axis], centers[center, axis + 1]
            c2, c3 = centers[center, axis + 2], centers[center, axis + 3]
            x0, x1, x2, x3 = tile[axis], tile[axis + 1], tile[axis + 2], tile[axis + 3]
            for column in range(TILE):
                g0, g1, g2, g3 = x0[column] - c0, x1[column] - c1, x2[column] - c2, x3[column] - c3
                distance[column] = distance[column] + g0 * g0 + g1 * g1 + g2 * g2 + g3 * g3
        for column in range(TILE):
            new, old, runner_up = distance[column], best[column], second[column]
            nearest[column] = np.uint32(center) if new < old else nearest[column]
            best[column] = new if new < old else old
            loser = old if new < old else new
            second[column] = loser if loser < runner_up else runner_up
    error = np.float32((len(tile) + 8) * FLOAT32_ERROR)
    for column in range(TILE):
        near, far = np.sqrt(best[column]), np.sqrt(second[column])
        margins[column] = far - near - error * (far + near + np.float32(1))


@kernel
def _to_unit_ball(centers: Floats) -> tuple[Floats, Floats, float]:
    """Shift and scale the centres into the unit ball, where float32's error is known."""
    count, axes = centers.shape
    origin = centers[0]
    radius = 1e-150
    for center in range(count):
        radius = max(radius, np.sqrt(squared_distance(centers, center, centers, 0)))
    padded = -(-axes // AXES_PER_PASS) * AXES_PER_PASS
    scaled = np.zeros((count, padded), np.float32)
    for center in range(count):
        for axis in range(axes):
            scaled[center, axis] = (centers[center, axis] - origin[axis]) / radius
    return scaled, origin, radius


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
    """Move each point to its nearest centre, the first if tied; return the weight that moved.

    A point's label holds until `drift[label]` reaches its `expiry`. Row j of `totals` gains the
    change in cluster j's weighted coordinate sums and, in the last column, in its weight.
    """
    axes = points.shape[1]
    scaled, origin, radius = _to_unit_ball(centers)
    shrink = 1 / radius
    tile = np.zeros((scaled.shape[1], TILE), np.float32)
    rows = np.empty(TILE, np.uint32)
    nearest = np.zeros(TILE, np.uint32)
    margins = np.empty(TILE, np.float32)
    moved = 0.0
    cursor, end = np.uint64(0), np.uint64(len(points))
    while cursor < end:
        filled = np.uint64(0)
        while cursor < end and filled < np.uint64(TILE):
            rows[filled] = cursor
            filled += np.uint64(expiry[cursor] <= drift[labels[cursor]])
            cursor += np.uint64(1)
        for axis in range(axes):
            offset = origin[axis]
            for column in range(filled):
                tile[axis, column] = (points[rows[column], axis] - offset) * shrink
        _screen(tile, scaled, nearest, margins)
        for column in range(filled):
            row, new, margin = rows[column], nearest[column], margins[column] * radius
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
