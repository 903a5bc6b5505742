"""The tree that hierarchical clustering builds, and cutting it."""

from functools import cached_property

import numpy as np

from grabcat.clustering.merges import root_of
from grabcat.clustering.points import checked_count
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.kernels import kernel


class Tree:
    """The n-1 merges of n points, in the order they were made."""

    def __init__(self, ends: Ints, heights: Floats, most_clusters: int) -> None:
        self._ends = ends  # (n-1, 2): a point from each of the two clusters
        self._heights = heights
        self.most_clusters = most_clusters  # a cut never separates identical points

    def __repr__(self) -> str:
        return f"<Tree of {len(self._ends) + 1:,} points>"

    def _repr_svg_(self) -> str:
        from grabcat.clustering.dendrogram import dendrogram_svg  # avoids a circular import

        return dendrogram_svg(self)

    @property
    def nbytes(self) -> int:
        return self._ends.nbytes + self._heights.nbytes

    def cut(self, k: int) -> Ints:
        """Label the points 0 to k-1, in order of first appearance, by undoing the last k-1 merges.

        The cut does not use heights, because with centroid linkage a later merge can be lower.
        """
        k = min(checked_count(k, "k"), self.most_clusters)
        count = len(self._ends) + 1
        labels = np.empty(count, np.int32)
        _label(self._ends[: count - k], np.arange(count), labels)
        return labels

    def last_merges(self, count: int) -> tuple[Ints, Floats]:
        """Return the last `count` merges: a point from each of the two clusters, and the height."""
        first = len(self._ends) - count
        return self._ends[first:], self._heights[first:]

    @cached_property
    def linkage_matrix(self) -> Floats:
        """SciPy's (n-1, 4) form: the two clusters, their distance, and the size of their union."""
        count = len(self._ends) + 1
        matrix = np.empty((count - 1, 4))
        matrix[:, 2] = self._heights
        _number_clusters(self._ends, np.arange(2 * count - 1), np.ones(2 * count - 1), matrix)
        return matrix


@kernel
def _label(ends: Ints, parents: Ints, labels: Ints) -> None:
    for merge in range(len(ends)):
        one, other = root_of(parents, ends[merge, 0]), root_of(parents, ends[merge, 1])
        parents[max(one, other)] = min(one, other)
    clusters = 0
    for point in range(len(labels)):
        if parents[point] == point:
            labels[point] = clusters
            clusters += 1
        else:
            labels[point] = labels[parents[point]]


@kernel
def _number_clusters(ends: Ints, parents: Ints, sizes: Floats, matrix: Floats) -> None:
    for merge in range(len(ends)):
        one, other = root_of(parents, ends[merge, 0]), root_of(parents, ends[merge, 1])
        union = len(ends) + 1 + merge
        parents[one] = parents[other] = union
        sizes[union] = matrix[merge, 3] = sizes[one] + sizes[other]
        matrix[merge, 0], matrix[merge, 1] = min(one, other), max(one, other)
