"""The last merges of a hierarchical clustering, in a form that a page can replay."""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.dendrogram import dendrogram
from grabcat.clustering.hac import Linkage, hac
from grabcat.lab.inputs import LabInput
from grabcat.lab.points import WeightedPoints
from grabcat.lab.setup import MOST_K
from grabcat.runtime.arrays import Floats, Ints


class MergeReplay(NamedTuple):
    """When k clusters are left they are numbered 0 to k-1, and the next merge puts cluster k-1
    into `parents[k-1]`. The larger of a pair keeps its number, and so its colour."""

    leaves: Ints  # (n,) each point's cluster before the first of these merges
    centers: Floats  # (m, d) the means of those clusters
    parents: Ints  # (m,)
    merged: Floats  # (m, d) row j is the parent's mean once j has joined it
    inertia: Floats  # (m,) J when 1, 2... clusters are left
    heights: Floats  # (m,) the distance at which each cluster joins its parent
    order: Ints  # (m,) the clusters under the dendrogram, from left to right

    def cut(self, k: int) -> Ints:
        roots = np.arange(len(self.parents))
        for cluster in range(k, len(roots)):
            roots[cluster] = roots[self.parents[cluster]]
        return roots[self.leaves]


def merges_of(lab_input: LabInput, linkage: Linkage) -> MergeReplay:
    return lab_input.derived(("merges", linkage), lambda: _merges(lab_input.filled, linkage))


def _merges(data: WeightedPoints, linkage: Linkage) -> MergeReplay:
    # Repeating the points gives them their weights.
    tree = hac(data.points[data.members], linkage)
    by_member = tree.cut(MOST_K).astype(np.intp)
    count = int(by_member.max()) + 1
    pairs = by_member[tree.last_merges(count - 1)[0]]
    numbers, parents = _by_survival(pairs, np.bincount(by_member))
    leaves = np.empty(len(data.points), np.intp)
    leaves[data.members] = numbers[by_member]

    sizes = np.bincount(leaves, data.weights).astype(np.float64)
    centers = data.means(leaves)
    spread = (data.weights * ((data.points - centers[leaves]) ** 2).sum(axis=1)).sum()
    merged, inertia = _replay(centers.copy(), sizes, parents, data.scatter + spread)
    order = numbers[by_member[dendrogram(tree, MOST_K).leaves]]
    heights = np.r_[0, tree.last_merges(count - 1)[1][::-1]]
    return MergeReplay(leaves, centers, parents, merged, inertia, heights, order)


def measured_pairs(data: WeightedPoints, merges: MergeReplay) -> Ints:
    """(m, 2, 2): for each merge, the two clusters' nearest two points and their farthest two."""
    pairs = np.zeros((len(merges.parents), 2, 2), np.intp)
    labels = merges.leaves.copy()
    for lost in range(len(pairs) - 1, 0, -1):
        one, other = (np.flatnonzero(labels == side) for side in (lost, merges.parents[lost]))
        lengths = np.linalg.norm(data.points[one, None] - data.points[other], axis=2)
        for which, place in enumerate((lengths.argmin(), lengths.argmax())):
            pairs[lost, which] = one[place // len(other)], other[place % len(other)]
        labels[one] = merges.parents[lost]
    return pairs


def _by_survival(pairs: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Number the clusters by how long they last; return those numbers and each one's parent."""
    count = len(sizes)
    roots, numbers, keepers = np.arange(count), np.zeros(count, int), np.zeros(count, int)
    for number, pair in zip(range(count - 1, 0, -1), pairs, strict=True):
        lost, kept = sorted(roots[pair], key=lambda cluster: sizes[cluster])
        roots[roots == lost] = kept
        sizes[kept] += sizes[lost]
        numbers[lost], keepers[number] = number, kept
    return numbers, numbers[keepers]


def _replay(centers: Floats, sizes: Floats, parents: Ints, first: float) -> tuple[Floats, Floats]:
    merged, inertia = centers.copy(), np.full(len(sizes), first)
    for lost in range(len(sizes) - 1, 0, -1):
        kept = parents[lost]
        gap, share = centers[lost] - centers[kept], sizes[lost] / (sizes[lost] + sizes[kept])
        inertia[lost - 1] = inertia[lost] + sizes[kept] * share * (gap**2).sum()
        centers[kept] += share * gap
        sizes[kept] += sizes[lost]
        merged[lost] = centers[kept]
    return merged, inertia
