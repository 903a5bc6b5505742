"""A priority queue that finds the nearest pair of clusters without storing every distance.

Each cluster stores the nearest neighbour that its last search found, and a heap orders these pairs
by distance. For any two clusters, the later of their two searches saw the other cluster. So no pair
is nearer than the one at the top of the heap. If the top cluster's neighbour has not changed, the
two merge. Otherwise the cluster searches again. This is the generic algorithm of Müllner (2011).
"""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.merges import precedes
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.kernels import kernel

MERGES_PER_CALL = 2000  # between checks for cancelling


class MergeQueue(NamedTuple):
    # In heap order:
    distances: Floats
    pairs: Ints
    slots: Ints
    # By slot:
    neighbours: Ints
    neighbour_sizes: Floats  # at the last search; a different size now means that it has merged

    @classmethod
    def room_for(cls, count: int) -> "MergeQueue":
        distances, sizes = np.empty((2, count))
        pairs, neighbours = np.empty((2, count), np.int64)
        return cls(distances, pairs, np.arange(count), neighbours, sizes)


@kernel
def sink(queue: MergeQueue, place: int) -> None:
    """Restore the heap's order below `place`."""
    distances, pairs, slots = queue.distances, queue.pairs, queue.slots
    distance, pair, slot = distances[place], pairs[place], slots[place]
    while 2 * place + 1 < len(slots):
        child = 2 * place + 1
        other = min(child + 1, len(slots) - 1)
        if precedes(distances[other], pairs[other], distances[child], pairs[child]):
            child = other
        if not precedes(distances[child], pairs[child], distance, pair):
            break
        distances[place], pairs[place], slots[place] = distances[child], pairs[child], slots[child]
        place = child
    distances[place], pairs[place], slots[place] = distance, pair, slot


@kernel
def heapify(queue: MergeQueue) -> None:
    for place in range((len(queue.slots) - 1) // 2, -1, -1):
        sink(queue, place)
