"""A k-d tree (Bentley, 1975) for finding nearest neighbours among clusters that move and merge.

It is a complete binary tree stored in arrays: node 1 is the root, and node i has children 2i and
2i+1. Each cluster is stored in a slot, and each leaf holds a range of slots. In a tie, the slot
with the lowest key wins.
"""

from typing import NamedTuple

import numpy as np

from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.kernels import kernel

LEAF_SIZE = 16
MIXED = -1
STACK_SIZE = 64


class KdTree(NamedTuple):
    points: Floats  # (slots, d)
    sizes: Floats  # (slots,) 0 once the cluster has merged into another
    keys: Ints  # (slots,)
    groups: Ints  # (slots,) a search skips the slots in its own group
    leaves: Ints  # (slots,) the leaf of each slot
    starts: Ints  # (nodes,) first slot
    stops: Ints  # (nodes,) one past the last slot
    lows: Floats  # (nodes, d) corners of the bounding box of the node's points
    highs: Floats
    least_sizes: Floats  # (nodes,) no cluster in the node is smaller
    node_groups: Ints  # (nodes,) the group of all the node's slots, or MIXED


def build_tree(points: Floats, sizes: Floats, keys: Ints, leaf_size: int = LEAF_SIZE) -> KdTree:
    """Build a tree on copies of the arrays. Each slot starts in its own group."""
    slots, axes = points.shape
    nodes = 2 << ((slots - 1) // leaf_size).bit_length()
    tree = KdTree(
        points=points.copy(),
        sizes=sizes.copy(),
        keys=keys.astype(np.int64),
        groups=np.arange(slots, dtype=np.int64),
        leaves=np.empty(slots, np.int64),
        starts=np.zeros(nodes, np.int64),
        stops=np.full(nodes, slots, np.int64),
        lows=np.full((nodes, axes), np.inf),
        highs=np.full((nodes, axes), -np.inf),
        least_sizes=np.full(nodes, np.inf),
        node_groups=np.full(nodes, MIXED, np.int64),
    )
    _split_nodes(tree)
    return tree


@kernel
def _split_nodes(tree: KdTree) -> None:
    points, lows, highs = tree.points, tree.lows, tree.highs
    for node in range(1, len(tree.starts)):
        start, stop = tree.starts[node], tree.stops[node]
        for slot in range(start, stop):
            tree.leaves[slot] = node
            tree.least_sizes[node] = min(tree.least_sizes[node], tree.sizes[slot])
            for axis in range(points.shape[1]):
                lows[node, axis] = min(lows[node, axis], points[slot, axis])
                highs[node, axis] = max(highs[node, axis], points[slot, axis])
        if 2 * node < len(tree.starts):
            widest = 0
            for axis in range(points.shape[1]):
                if highs[node, axis] - lows[node, axis] > highs[node, widest] - lows[node, widest]:
                    widest = axis
            middle = (start + stop) // 2
            _partition(points, tree.sizes, tree.keys, widest, start, stop - 1, middle)
            tree.starts[2 * node], tree.stops[2 * node] = start, middle
            tree.starts[2 * node + 1], tree.stops[2 * node + 1] = middle, stop


@kernel
def _partition(
    points: Floats, sizes: Floats, keys: Ints, axis: int, first: int, last: int, middle: int
) -> None:
    """Reorder the slots by quickselect, so that those before `middle` are lowest on `axis`."""
    while first < last:
        # The pivot is pseudo-random, because patterns in pixels can make a fixed pivot very slow.
        pivot = points[first + (first * 7919 + last * 104729) % (last - first + 1), axis]
        left, right = first, last
        while left <= right:
            while points[left, axis] < pivot:
                left += 1
            while points[right, axis] > pivot:
                right -= 1
            if left <= right:
                for each in range(points.shape[1]):
                    points[left, each], points[right, each] = (
                        points[right, each],
                        points[left, each],
                    )
                sizes[left], sizes[right] = sizes[right], sizes[left]
                keys[left], keys[right] = keys[right], keys[left]
                left += 1
                right -= 1
        if right < middle:
            first = left
        if middle < left:
            last = right


@kernel
def cover(tree: KdTree, slot: int) -> None:
    """Enlarge the bounding boxes that hold `slot`, after its point has moved."""
    node = tree.leaves[slot]
    while node:
        for axis in range(tree.points.shape[1]):
            tree.lows[node, axis] = min(tree.lows[node, axis], tree.points[slot, axis])
            tree.highs[node, axis] = max(tree.highs[node, axis], tree.points[slot, axis])
        node >>= 1


@kernel
def note_groups(tree: KdTree) -> None:
    """Bring `node_groups` up to date after `groups` has changed."""
    for node in range(len(tree.starts) - 1, 0, -1):
        if 2 * node < len(tree.starts):
            group = tree.node_groups[2 * node]
            alike = group == tree.node_groups[2 * node + 1]
        else:
            group, alike = tree.groups[tree.starts[node]], True
            for slot in range(tree.starts[node], tree.stops[node]):
                alike &= tree.groups[slot] == group
        tree.node_groups[node] = group if alike else MIXED


@kernel
def ward_factor(size: float, other: float) -> float:
    """The factor from squared centroid distance to squared Ward distance, as SciPy defines it."""
    return 2 * size * other / (size + other)


@kernel
def nearest(tree: KdTree, slot: int, ward: bool, limit: float, stack: Ints) -> tuple[float, int]:
    """Return the squared distance and the slot of the nearest cluster in another group.

    If there is none within `limit`, return (`limit`, -1). `stack` is a scratch array of length
    STACK_SIZE.
    """
    points, sizes, keys, groups, leaves, starts, stops, lows, highs, least_sizes, node_groups = tree
    # With unsigned indices, Numba leaves out its check for negative indices.
    me, axes = np.uint64(slot), np.uint64(points.shape[1])
    size, group = sizes[me], groups[me]
    best, found = limit, -1
    # Start with the slot's own leaf, then the other child of each ancestor, nearest first.
    depth, leaf = 0, leaves[me]
    while leaf >> depth > 1:
        depth += 1
    for level in range(depth):
        stack[depth - 1 - level] = (leaf >> level) ^ 1
    stack[depth] = leaf
    while depth >= 0:
        node = np.uint64(stack[depth])
        depth -= 1
        bound = 0.0
        for axis in range(axes):
            here = points[me, axis]
            gap = here - min(max(here, lows[node, axis]), highs[node, axis])
            bound += gap * gap
        least_factor = ward_factor(size, least_sizes[node]) if ward else 1.0
        if bound * least_factor > best or node_groups[node] == group:
            continue
        left = 2 * np.int64(node)
        if left < len(starts):
            on_right = slot >= stops[left]
            stack[depth + 1], stack[depth + 2] = left + 1 - on_right, left + on_right
            depth += 2
            continue
        for other in range(np.uint64(starts[node]), np.uint64(stops[node])):
            distance = 0.0
            for axis in range(axes):
                gap = points[me, axis] - points[other, axis]
                distance += gap * gap
            if distance * least_factor > best or sizes[other] == 0 or groups[other] == group:
                continue
            if ward:
                distance *= ward_factor(size, sizes[other])
            if distance < best or (distance == best and (found < 0 or keys[other] < keys[found])):
                best, found = distance, int(np.int64(other))
    return best, found
