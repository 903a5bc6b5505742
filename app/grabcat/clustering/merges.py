"""The form in which every linkage reports its merges, and the order that breaks ties.

A cluster is named by one of its points, and a pair of clusters by one integer that sorts by the
lower name, then the higher. Of equally near pairs, the lowest merges first.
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
        """The same merges, with point i called `names[i]`; `names` must rise."""
        lower, higher = names[self.ends()].T
        return Merges(lower << 32 | higher, self.heights)

    def ends(self) -> Ints:
        """(merges, 2): the lower and the higher name of each pair."""
        return np.stack([self.pairs >> 32, self.pairs & 0xFFFFFFFF], axis=1)


@kernel
def pair_of(one: int, other: int) -> int:
    return min(one, other) << 32 | max(one, other)


@kernel
def precedes(distance: float, pair: int, other_distance: float, other_pair: int) -> bool:
    return distance < other_distance or (distance == other_distance and pair < other_pair)


@kernel
def root_of(parents: Ints, item: int) -> int:
    """Union-find: the root above `item`, halving the path on the way."""
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item
