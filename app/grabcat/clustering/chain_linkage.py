"""Average and complete linkage, by the nearest-neighbour chain (Murtagh, 1983).

The chain grows until its last two clusters are each other's nearest neighbours, and then those two
merge. A cluster gets a row of distances only when the chain reaches it, so most of the distance
matrix is never stored. A merged cluster's distances come from the Lance-Williams formula.
"""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.merges import Merges, pair_of
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.kernels import kernel

_STEPS_PER_CALL = 2000
_NO_ROW = -1


class _Clusters(NamedTuple):
    """The remaining clusters, packed into the first columns and rows of the distance matrix.

    Every cluster has a column. It has a row only after the chain has reached it.
    """

    coordinates: Floats  # (d, columns), used only for single points that have no row yet
    sizes: Floats  # by column
    keys: Ints  # by column
    rows: Ints  # the row of each column's cluster, or _NO_ROW
    columns: Ints  # the column of each row's cluster
    chain: Ints  # the keys of the clusters in the chain
    places: Ints  # the column of each key


def chain_merges(points: Floats, sizes: Floats, average: bool) -> Merges:
    count = len(points)
    merges = Merges.room_for(count)
    keys, columns, chain, places = np.tile(np.arange(count), (4, 1))
    rows = np.full(count, _NO_ROW)
    clusters = _Clusters(points.T.copy(), sizes.copy(), keys, rows, columns, chain, places)
    matrix = np.empty((0, count))
    alive, used, length = count, 0, 0
    while alive > 1:
        check_cancelled()
        if used == len(matrix):
            grown = np.empty((2 * used + 256, alive))
            grown[:used] = matrix[:, :alive]
            matrix = grown
        alive, used, length = _follow(clusters, matrix, average, merges, alive, used, length)
    return merges.by_height()


@kernel
def _follow(
    clusters: _Clusters,
    matrix: Floats,
    average: bool,
    merges: Merges,
    alive: int,
    used: int,
    length: int,
) -> tuple[int, int, int]:
    """Extend the chain and merge, for a fixed number of steps or until the matrix is full."""
    keys, rows, chain = clusters.keys, clusters.rows, clusters.chain
    for _ in range(_STEPS_PER_CALL):
        if alive == 1 or used == len(matrix):
            break
        if length == 0:
            chain[0], length = keys[clusters.columns[0] if used else 0], 1
        tip = clusters.places[chain[length - 1]]
        if rows[tip] == _NO_ROW:
            _add_row(clusters, matrix, tip, alive, used)
            used += 1
        other = _nearest_column(matrix[rows[tip], :alive], keys)
        if length == 1 or keys[other] != chain[length - 2]:
            chain[length] = keys[other]
            length += 1
            continue
        done = len(keys) - alive
        merges.pairs[done] = pair_of(keys[tip], keys[other])
        merges.heights[done] = matrix[rows[tip], other]
        kept, lost = (tip, other) if keys[tip] < keys[other] else (other, tip)
        _combine(clusters, matrix, average, kept, lost, alive, used)
        _remove(clusters, matrix, lost, alive, used)
        alive, used, length = alive - 1, used - 1, length - 2
    return alive, used, length


@kernel
def _add_row(clusters: _Clusters, matrix: Floats, column: int, alive: int, used: int) -> None:
    row = matrix[used]
    for other in range(alive):
        row[other] = 0
    for axis in range(len(clusters.coordinates)):
        values = clusters.coordinates[axis]
        here = values[column]
        for other in range(alive):
            row[other] += (values[other] - here) * (values[other] - here)
    for other in range(alive):
        row[other] = np.sqrt(row[other])
    for other in range(used):
        row[clusters.columns[other]] = matrix[other, column]
    row[column] = np.inf
    clusters.rows[column], clusters.columns[used] = used, column


@kernel
def _nearest_column(distances: Floats, keys: Ints) -> int:
    # Non-negative floats have the same order as their bits, and integer minima can use SIMD.
    bits = distances.view(np.int64)
    least = first = np.iinfo(np.int64).max
    for column in range(len(bits)):
        least = min(least, bits[column])
    for column in range(len(bits)):
        candidate = keys[column] << 32 | column
        first = min(first, candidate if bits[column] == least else np.iinfo(np.int64).max)
    return first & 0xFFFFFFFF


@kernel
def _combine(
    clusters: _Clusters, matrix: Floats, average: bool, kept: int, lost: int, alive: int, used: int
) -> None:
    """Replace the distances of `kept` by those of the merged cluster."""
    row, other_row = matrix[clusters.rows[kept]], matrix[clusters.rows[lost]]
    total = clusters.sizes[kept] + clusters.sizes[lost]
    share, other_share = clusters.sizes[kept] / total, clusters.sizes[lost] / total
    for column in range(alive):
        one, other = row[column], other_row[column]
        mean = share * one + other_share * other
        # The chain is only correct if the mean of two different distances is above the smaller one.
        # Rounding could break that, so the mean has a lower limit.
        floor = min(one, other) * (1 + 2.0**-52)
        row[column] = min(max(one, other), max(mean, floor)) if average else max(one, other)
    for index in range(used):
        matrix[index, kept] = row[clusters.columns[index]]
    clusters.sizes[kept] = total


@kernel
def _remove(clusters: _Clusters, matrix: Floats, column: int, alive: int, used: int) -> None:
    """Remove a cluster by moving the last row and the last column into its place."""
    coordinates, sizes, keys, rows, columns, _, places = clusters
    row, last_row, last = rows[column], used - 1, alive - 1
    if row != last_row:
        target, source = matrix[row], matrix[last_row]
        for index in range(alive):
            target[index] = source[index]
        columns[row] = columns[last_row]
        rows[columns[row]] = row
    if column != last:
        for index in range(last_row):
            matrix[index, column] = matrix[index, last]
        for axis in range(len(coordinates)):
            coordinates[axis, column] = coordinates[axis, last]
        sizes[column], keys[column], rows[column] = sizes[last], keys[last], rows[last]
        places[keys[column]] = column
        if rows[column] != _NO_ROW:
            columns[rows[column]] = column
