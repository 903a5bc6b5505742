"""Single linkage: the edges of the minimum spanning tree, shortest first.

Borůvka's algorithm (1926) finds them: in each round, every group of points takes its shortest edge
to another group, which at least halves the number of groups. Where the k-d tree does not help, as
with few points or many dimensions, Prim's algorithm is quicker.
"""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.kdtree import (
    MOST_PLAIN_AXES,
    KdTree,
    build_tree,
    nearest,
    note_groups,
    scratch_for,
    share_searched,
)
from grabcat.clustering.merges import Merges, pair_of, precedes, root_of
from grabcat.clustering.prim import prim_edges
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.kernels import kernel
from grabcat.runtime.parallel import spans

_FEW_POINTS = 2500
_MOST_SHARE_SEARCHED = 0.08  # each point searches several times, and Prim measures each pair once


class _Edges(NamedTuple):
    """The shortest edge from each group to another group, indexed by the group."""

    distances: Floats
    pairs: Ints
    targets: Ints


def single_merges(points: Floats) -> Merges:
    pairs, squared = _spanning_edges(points).by_height()
    return Merges(pairs, np.sqrt(squared))


def _spanning_edges(points: Floats) -> Merges:
    if len(points) <= _FEW_POINTS:
        return prim_edges(points)
    tree = build_tree(points, np.ones(len(points)), np.arange(len(points)))
    if points.shape[1] > MOST_PLAIN_AXES and share_searched(tree) > _MOST_SHARE_SEARCHED:
        return prim_edges(points)
    return _boruvka_edges(tree)


def _boruvka_edges(tree: KdTree) -> Merges:
    count = len(tree.points)
    merges = Merges.room_for(count)
    # As groups grow, a point's distance to the nearest other group can only increase. So the last
    # distance found is a lower bound, and many searches can be skipped.
    reach = np.zeros(count)
    neighbours = np.full(count, -1, np.int64)
    done = 0
    while done < count - 1:
        edges = _Edges(np.full(count, np.inf), np.zeros(count, np.int64), np.full(count, -1))
        for start, stop in spans(count, 2000, 1000):
            check_cancelled()
            _find_edges(tree, reach, neighbours, edges, start, stop)
        done = _join(tree.groups, edges, merges, done)
        note_groups(tree)
    return merges


@kernel
def _find_edges(
    tree: KdTree, reach: Floats, neighbours: Ints, edges: _Edges, start: int, stop: int
) -> None:
    scratch = scratch_for(tree)
    for slot in range(start, stop):
        group = tree.groups[slot]
        shortest = edges.distances[group]
        if reach[slot] > shortest:
            continue
        if neighbours[slot] < 0 or tree.groups[neighbours[slot]] == group:
            reach[slot], neighbours[slot] = nearest(tree, slot, False, shortest, scratch)
        if neighbours[slot] >= 0:
            pair = pair_of(tree.keys[slot], tree.keys[neighbours[slot]])
            if precedes(reach[slot], pair, shortest, edges.pairs[group]):
                edges.distances[group], edges.pairs[group] = reach[slot], pair
                edges.targets[group] = neighbours[slot]


@kernel
def _join(groups: Ints, edges: _Edges, merges: Merges, done: int) -> int:
    for group in range(len(groups)):
        if edges.targets[group] >= 0:
            one, other = root_of(groups, group), root_of(groups, edges.targets[group])
            if one != other:
                groups[max(one, other)] = min(one, other)
                merges.pairs[done], merges.heights[done] = (
                    edges.pairs[group],
                    edges.distances[group],
                )
                done += 1
    for slot in range(len(groups)):
        groups[slot] = root_of(groups, slot)
    return done
