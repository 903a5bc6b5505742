"""Centroid and Ward (1963) linkage, exact, in memory linear in the points."""

import numpy as np

from grabcat.clustering.kdtree import KdTree, Scratch, build_tree, nearest, note_merge, scratch_for
from grabcat.clustering.merge_queue import MERGES_PER_CALL, MergeQueue, heapify, sink
from grabcat.clustering.merges import Merges, pair_of
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.kernels import kernel
from grabcat.runtime.parallel import parallel_map, spans


def centroid_merges(points: Floats, sizes: Floats, ward: bool) -> Merges:
    merges = Merges.room_for(len(points))
    keys: Ints = np.arange(len(points))
    done = 0
    while len(points) > 1:
        # Merges enlarge the tree's boxes and empty its leaves, which slows the search. So the tree
        # is rebuilt each time that half of the clusters are gone.
        tree = build_tree(points, sizes, keys)
        queue = _first_neighbours(tree, ward)
        halfway = done + (len(points) + 1) // 2
        while done < halfway:
            check_cancelled()
            part = slice(done, min(done + MERGES_PER_CALL, halfway))
            _merge(tree, queue, ward, merges.pairs[part], merges.heights[part])
            done = part.stop
        alive = tree.sizes > 0
        points, sizes, keys = tree.points[alive], tree.sizes[alive], tree.keys[alive]
    return merges


def _first_neighbours(tree: KdTree, ward: bool) -> MergeQueue:
    count = len(tree.points)
    queue = MergeQueue.room_for(count)
    parallel_map(lambda span: _look_all(tree, queue, ward, *span), spans(count, 400, 256))
    heapify(queue)
    return queue


@kernel
def _look(tree: KdTree, queue: MergeQueue, ward: bool, place: int, scratch: Scratch) -> None:
    """Find the nearest neighbour of the cluster at `place` in the heap."""
    slot = queue.slots[place]
    queue.distances[place], neighbour = nearest(tree, slot, ward, np.inf, scratch)
    queue.pairs[place] = pair_of(tree.keys[slot], tree.keys[neighbour])
    queue.neighbours[slot], queue.neighbour_sizes[slot] = neighbour, tree.sizes[neighbour]


@kernel
def _look_all(tree: KdTree, queue: MergeQueue, ward: bool, start: int, stop: int) -> None:
    scratch = scratch_for(tree)
    for slot in range(start, stop):
        _look(tree, queue, ward, slot, scratch)


@kernel
def _merge(tree: KdTree, queue: MergeQueue, ward: bool, pairs: Ints, heights: Floats) -> None:
    """Make as many merges as `pairs` has room for."""
    points, sizes = tree.points, tree.sizes
    scratch = scratch_for(tree)
    top, done = 0, 0
    while done < len(pairs):
        slot = queue.slots[top]
        other = queue.neighbours[slot]
        if sizes[slot] == 0:
            queue.distances[top] = np.inf
        else:
            if sizes[other] == queue.neighbour_sizes[slot]:
                pairs[done], heights[done] = queue.pairs[top], np.sqrt(queue.distances[top])
                done += 1
                total = sizes[slot] + sizes[other]
                for axis in range(points.shape[1]):
                    step = points[other, axis] - points[slot, axis]
                    points[slot, axis] += step * (sizes[other] / total)
                sizes[slot], sizes[other] = total, 0
                tree.keys[slot] = min(tree.keys[slot], tree.keys[other])
                note_merge(tree, slot, other)
            _look(tree, queue, ward, top, scratch)
        sink(queue, top)
