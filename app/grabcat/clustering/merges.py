"""The list of merges that every linkage returns, and the rule that breaks ties.

A cluster is identified by the index of one of its points. A pair of clusters is packed into one
integer, with the lower index in the upper 32 bits. If several pairs are equally near, the one with
the lowest integer merges first.
"""

from typing import NamedTuple

import numpy as np

from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.kernels import kernel


class Merges(NamedTuple):
    pairs: Ints
    heights: Floats

    @classmethod
    def room_for(cls, points: int) -> "Merges":
        return cls(np.empty(points - 1, np.int64), np.empty(points - 1))

    def by_height(self) -> "Merges":
        order = np.lexsort((self.pairs, self.heights))
        return Merges(self.pairs[order], self.heights[order])

    def renamed(self, names: Ints) -> "Merges":
        """Return the same merges with point i renumbered as `names[i]`. `names` must increase."""
        lower, higher = names[self.ends()].T
        return Merges(lower << 32 | higher, self.heights)

    def ends(self) -> Ints:
        """Unpack the pairs into a (merges, 2) array, with the lower index first."""
        return np.stack([self.pairs >> 32, self.pairs & 0xFFFFFFFF], axis=1)


@kernel
def pair_of(one: int, other: int) -> int:
    return min(one, other) << 32 | max(one, other)


@kernel
def precedes(distance: float, pair: int, other_distance: float, other_pair: int) -> bool:
    return distance < other_distance or (distance == other_distance and pair < other_pair)


@kernel
def root_of(parents: Ints, item: int) -> int:
    """Find the root of `item` in a union-find forest, with path halving."""
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item
