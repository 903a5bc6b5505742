"""Hierarchical agglomerative clustering."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from grabcat.clustering.centroid_linkage import centroid_merges
from grabcat.clustering.chain_linkage import chain_merges
from grabcat.clustering.distinct import distinct_points
from grabcat.clustering.graph_linkage import graph_merges
from grabcat.clustering.merges import Merges
from grabcat.clustering.points import checked_points
from grabcat.clustering.single_linkage import single_merges
from grabcat.clustering.tree import Tree
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.errors import InputError, TooLargeError

Linkage = Literal["centroid", "ward", "single", "average", "complete"]
LINKAGES: tuple[Linkage, ...] = get_args(Linkage)
QUADRATIC_LINKAGES = ("average", "complete")
MOST_QUADRATIC_POINTS = 20_000


def hac(
    points: ArrayLike, linkage: Linkage = "centroid", neighbors: ArrayLike | None = None
) -> Tree:
    """Merge the two nearest clusters of (n, d) `points` until one is left, and return the tree.

    Identical points merge first. Other ties are broken by the index of each cluster's first point:
    the pair with the lowest index wins, and if two pairs share it, the other index decides. Single
    linkage uses the indices of the two nearest points instead.

    `neighbors` is an (m, 2) array of indices into `points`. With it, two clusters may merge only if
    one of these pairs joins them. Disconnected parts merge last.
    """
    if linkage not in LINKAGES:
        raise InputError(f"linkage must be one of {', '.join(LINKAGES)}, not {linkage!r}.")
    array = checked_points(points)
    if neighbors is not None:
        merges, most = graph_merges(array, _checked_neighbors(neighbors, len(array)), linkage)
        return Tree(merges.ends(), merges.heights, most)

    distinct, sizes, inverse = distinct_points(array)
    merges = _merge(distinct, sizes, linkage)

    is_first = np.diff(np.maximum.accumulate(inverse), prepend=-1) > 0
    firsts, repeats = np.flatnonzero(is_first), np.flatnonzero(~is_first)
    repeat_ends = np.stack([firsts[inverse[repeats]], repeats], axis=1)
    return Tree(
        np.concatenate([repeat_ends, firsts[merges.ends()]]),
        np.concatenate([np.zeros(len(repeats)), merges.heights]),
        most_clusters=len(distinct),
    )


def _checked_neighbors(neighbors: ArrayLike, count: int) -> Ints:
    pairs = np.asarray(neighbors)
    if pairs.size == 0:
        return np.empty((0, 2), np.int64)
    if pairs.dtype.kind not in "iu" or pairs.shape[1:] != (2,):
        raise InputError(f"neighbors must be integers of shape (m, 2), not {pairs.shape}.")
    if pairs.min() < 0 or pairs.max() >= count:
        raise InputError(f"neighbors must hold indices of points, from 0 to {count - 1}.")
    return np.ascontiguousarray(pairs, np.int64)


def _merge(points: Floats, sizes: Floats, linkage: Linkage) -> Merges:
    if linkage == "single":
        return single_merges(points)
    if linkage not in QUADRATIC_LINKAGES:
        return centroid_merges(points, sizes, ward=linkage == "ward")
    if len(points) > MOST_QUADRATIC_POINTS:
        raise TooLargeError(
            f"{linkage.capitalize()} linkage takes at most {MOST_QUADRATIC_POINTS:,} distinct "
            f"points, and these are {len(points):,}. Use centroid, ward or single linkage."
        )
    return chain_merges(points, sizes, average=linkage == "average")
