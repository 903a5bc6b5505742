"""A k-d tree (Bentley, 1975) for finding nearest neighbours among clusters that move and merge.

It is a complete binary tree stored in arrays: node 1 is the root, and node i has children 2i and
2i+1. Each cluster is stored in a slot, and each leaf holds a range of slots. In a tie, the slot
with the lowest key wins.
"""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.leaf_blocks import LeafBlocks, measure_leaf, next_within, place, rough_limit
from grabcat.clustering.screening import aligned
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.kernels import kernel

MOST_PLAIN_AXES = 5
_LEAF_SIZE = 16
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
    blocks: LeafBlocks  # empty unless the points have many dimensions


def build_tree(points: Floats, sizes: Floats, keys: Ints, leaf_size: int = 0) -> KdTree:
    """Build a tree on copies of the arrays. Each slot starts in its own group.

    Without a `leaf_size`, the tree is laid out for `nearest`. Boxes rule out little in many
    dimensions, so there the leaves are large and have blocks.
    """
    slots, axes = points.shape
    has_blocks = not leaf_size and axes > MOST_PLAIN_AXES
    leaf_size = leaf_size or (min(16 * axes, 1024) if has_blocks else _LEAF_SIZE)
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
        blocks=LeafBlocks.room_for(0, 0, points[0], points[0]),
    )
    _split_nodes(tree)
    if has_blocks:
        columns = -(-slots // (nodes // 2))
        tree = tree._replace(
            blocks=LeafBlocks.room_for(nodes // 2, columns, tree.lows[1], tree.highs[1])
        )
        _copy_to_blocks(tree, 0, slots)
    return tree


class Scratch(NamedTuple):
    """The working space of one thread's searches."""

    stack: Ints
    point: Floats
    rough: Floats


@kernel
def scratch_for(tree: KdTree) -> Scratch:
    _, rows, columns = tree.blocks.values.shape
    return Scratch(np.empty(STACK_SIZE, np.int64), np.empty(rows, np.float32), aligned(columns))


@kernel
def _copy_to_blocks(tree: KdTree, start: int, stop: int) -> None:
    for slot in range(start, stop):
        node = tree.leaves[slot]
        leaf, column = node - len(tree.blocks.values), slot - tree.starts[node]
        place(tree.blocks, leaf, column, tree.points[slot], tree.sizes[slot])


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
def note_merge(tree: KdTree, slot: int, emptied: int) -> None:
    """Bring the tree up to date after the cluster in `slot` has taken in the one in `emptied`."""
    if len(tree.blocks.values):
        _copy_to_blocks(tree, slot, slot + 1)
        _copy_to_blocks(tree, emptied, emptied + 1)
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
def nearest(
    tree: KdTree, slot: int, ward: bool, limit: float, scratch: Scratch
) -> tuple[float, int]:
    """The squared distance and slot of the nearest cluster in another group.

    If none lies within `limit`, returns (`limit`, -1).
    """
    points, sizes, keys, groups, leaves, starts, stops, lows, highs, least_sizes = tree[:10]
    node_groups, blocks, stack = tree.node_groups, tree.blocks, scratch.stack
    first_leaf = len(blocks.values)  # 0 if there are no blocks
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
    for axis in range(len(scratch.point) if first_leaf else 0):
        scratch.point[axis] = blocks.values[leaf - first_leaf, axis, slot - starts[leaf]]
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
        block, start, following = int(np.int64(node)) - first_leaf, starts[node], starts[node]
        if first_leaf:
            measure_leaf(blocks, block, scratch.point, scratch.rough)
        while following < stops[node]:
            if first_leaf:
                within = rough_limit(blocks, best, size, ward)
                following = start + next_within(
                    blocks, block, scratch.rough, within, following - start
                )
                if following >= stops[node]:
                    break
            other, distance = np.uint64(following), 0.0
            following += 1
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


def share_searched(tree: KdTree) -> float:
    """The share of the leaves that a search for a nearest point opens, judged from a sample."""
    leaves, scratch, shares = slice(len(tree.starts) // 2, None), scratch_for(tree), []
    for slot in range(0, len(tree.points), 1 + len(tree.points) // 16):
        point, (reach, _) = tree.points[slot], nearest(tree, slot, False, np.inf, scratch)
        gaps = point - point.clip(tree.lows[leaves], tree.highs[leaves])
        shares.append((np.square(gaps).sum(axis=1) <= reach).mean())
    return float(np.mean(shares))
