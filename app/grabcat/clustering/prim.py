"""The minimum spanning tree by Prim's algorithm (1957), which measures every pair of points once.

The tree grows from the first point, and each step adds the outside point that is nearest to it.
"""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.merges import Merges, pair_of
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.kernels import kernel

_STEPS_PER_CALL = 200


class _Outside(NamedTuple):
    """The points that are not yet in the tree fill the first columns."""

    coordinates: Floats  # (axes, columns), padded with zeros to a multiple of four axes
    keys: Ints
    distances: Floats  # squared, of each one's shortest edge to the tree
    pairs: Ints  # the ends of that edge


def prim_edges(points: Floats) -> Merges:
    """The edges with their squared lengths. Of equal edges, the one with the lowest pair wins."""
    count, axes = points.shape
    edges = Merges.room_for(count)
    coordinates = np.zeros((-(-axes // 4) * 4, count))
    coordinates[:axes] = points.T
    outside = _Outside(coordinates, np.arange(count), np.full(count, np.inf), np.arange(count))
    newest = 0
    for start in range(0, count - 1, _STEPS_PER_CALL):
        check_cancelled()
        newest = _grow(outside, edges, newest, start, min(start + _STEPS_PER_CALL, count - 1))
    return edges


@kernel
def _grow(outside: _Outside, edges: Merges, newest: int, start: int, stop: int) -> int:
    """Find these edges. `newest` is the column of the point that has just been reached."""
    coordinates, keys, distances, pairs = outside
    point, lengths = np.empty(len(coordinates)), np.empty(len(keys))
    # Non-negative floats sort as their bits do, and minima of integers become vector instructions.
    bits, never = distances.view(np.int64), np.iinfo(np.int64).max
    for done in range(start, stop):
        left, key = len(keys) - 1 - done, keys[newest]
        for axis in range(len(point)):
            point[axis] = coordinates[axis, newest]
            coordinates[axis, newest] = coordinates[axis, left]
        keys[newest], distances[newest], pairs[newest] = keys[left], distances[left], pairs[left]
        _measure(coordinates, point, lengths[:left])

        least = first = never
        for column in range(left):
            length, old, pair = lengths[column], distances[column], pair_of(key, keys[column])
            shorter = (length < old) | ((length == old) & (pair < pairs[column]))
            distances[column] = length if shorter else old
            pairs[column] = pair if shorter else pairs[column]
        for column in range(left):
            least = min(least, bits[column])
        for column in range(left):
            first = min(first, pairs[column] if bits[column] == least else never)
        newest = 0
        for column in range(left):
            newest += column if pairs[column] == first else 0
        edges.pairs[done], edges.heights[done] = first, distances[newest]
    return newest


@kernel
def _measure(coordinates: Floats, point: Floats, lengths: Floats) -> None:
    """Four axes at a time, but added in order, so the sums equal those of a plain loop."""
    for column in range(len(lengths)):
        lengths[column] = 0
    for axis in range(0, len(point), 4):
        us, vs = coordinates[axis], coordinates[axis + 1]
        ws, xs = coordinates[axis + 2], coordinates[axis + 3]
        a, b, c, d = point[axis], point[axis + 1], point[axis + 2], point[axis + 3]
        for column in range(len(lengths)):
            u, v, w, x = us[column] - a, vs[column] - b, ws[column] - c, xs[column] - d
            lengths[column] = lengths[column] + u * u + v * v + w * w + x * x
