"""Hierarchical clustering in which two clusters may merge only if a graph edge joins them.

Centroid and Ward linkage measure whole clusters as usual. Single, average and complete linkage use
the minimum, mean or maximum length of the edges between two clusters.
"""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.centroid_linkage import centroid_merges
from grabcat.clustering.kdtree import ward_factor
from grabcat.clustering.merge_queue import MERGES_PER_CALL, MergeQueue, heapify, sink
from grabcat.clustering.merges import Merges, pair_of, precedes, root_of
from grabcat.clustering.points import squared_distance
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.kernels import kernel

_RULES = {"centroid": 0, "ward": 1, "single": 2, "average": 3, "complete": 4}
_CENTROID, _WARD, _SINGLE, _AVERAGE, _COMPLETE = range(5)
_END = -1


class _Graph(NamedTuple):
    # These have one entry for each slot. A slot holds a cluster, which starts as one point.
    points: Floats
    sizes: Floats  # 0 once merged into another slot
    keys: Ints
    parents: Ints  # union-find, from a point to its cluster's slot
    heads: Ints  # first link of the cluster's list
    tails: Ints
    seen: Ints  # scratch for `_tidy`: the link that it has already found to this cluster
    # These have one entry for each link. Every edge has two links, one in each direction.
    nexts: Ints
    targets: Ints
    lengths: Floats
    counts: Floats  # how many edges the link stands for


def graph_merges(points: Floats, edges: Ints, linkage: str) -> tuple[Merges, int]:
    """Return the merges, and the number of clusters after identical neighbours have merged.

    Parts of the graph that no edge joins are merged last, by their centroids.
    """
    count, rule = len(points), _RULES[linkage]
    keys, parents = np.tile(np.arange(count), (2, 1))
    heads, tails, seen = np.full((3, count), _END)
    nexts, targets = np.empty((2, 2 * len(edges)), np.int64)
    lengths, counts = np.ones((2, 2 * len(edges)))
    by_slot = points.astype(np.float64), np.ones(count), keys, parents, heads, tails, seen
    graph = _Graph(*by_slot, nexts, targets, lengths, counts)
    merges, queue = Merges.room_for(count), MergeQueue.room_for(count)

    done = _link(graph, edges, merges)
    distinct = count - done
    _look_all(graph, queue, rule)
    heapify(queue)
    while queue.distances[0] < np.inf:
        check_cancelled()
        done = _merge(graph, queue, rule, merges, done)

    parts = np.flatnonzero(graph.sizes)
    parts = parts[keys[parts].argsort()]
    last = centroid_merges(graph.points[parts], graph.sizes[parts], ward=rule == _WARD)
    merges.pairs[done:], merges.heights[done:] = last.renamed(keys[parts])
    return merges, distinct


@kernel
def _link(graph: _Graph, edges: Ints, merges: Merges) -> int:
    """Merge touching identical points, link the rest, and return the number of merges."""
    points, done = graph.points, 0
    for edge in range(len(edges)):
        one, other = root_of(graph.parents, edges[edge, 0]), root_of(graph.parents, edges[edge, 1])
        if one != other and squared_distance(points, one, points, other) == 0:
            merges.pairs[done], merges.heights[done] = pair_of(one, other), 0
            done += 1
            _absorb(graph, min(one, other), max(one, other))
    for link in range(2 * len(edges)):
        source = root_of(graph.parents, edges[link // 2, link % 2])
        target = root_of(graph.parents, edges[link // 2, 1 - link % 2])
        if source != target:
            graph.targets[link] = target
            graph.lengths[link] = np.sqrt(squared_distance(points, source, points, target))
            if graph.heads[source] == _END:
                graph.tails[source] = link
            graph.nexts[link], graph.heads[source] = graph.heads[source], link
    return done


@kernel
def _absorb(graph: _Graph, slot: int, other: int) -> None:
    points, sizes = graph.points, graph.sizes
    total = sizes[slot] + sizes[other]
    for axis in range(points.shape[1]):
        points[slot, axis] += (points[other, axis] - points[slot, axis]) * (sizes[other] / total)
    sizes[slot], sizes[other] = total, 0
    graph.keys[slot] = min(graph.keys[slot], graph.keys[other])
    graph.parents[other] = slot
    if graph.heads[other] != _END:
        graph.nexts[graph.tails[slot]], graph.tails[slot] = graph.heads[other], graph.tails[other]


@kernel
def _tidy(graph: _Graph, slot: int, rule: int) -> None:
    """Combine a cluster's duplicate links, so that it has one link to each neighbour."""
    lengths, counts, nexts = graph.lengths, graph.counts, graph.nexts
    link, last = graph.heads[slot], _END
    graph.heads[slot] = _END
    while link != _END:
        target = root_of(graph.parents, graph.targets[link])
        twin = graph.seen[target]
        if twin != _END:
            counts[twin] += counts[link]
            if rule == _AVERAGE:
                lengths[twin] += (lengths[link] - lengths[twin]) * counts[link] / counts[twin]
            elif (lengths[link] < lengths[twin]) == (rule == _SINGLE):
                lengths[twin] = lengths[link]
        elif target != slot:
            graph.seen[target], graph.targets[link] = link, target
            if last == _END:
                graph.heads[slot] = link
            else:
                nexts[last] = link
            last = link
        link = nexts[link]
    if last != _END:
        nexts[last], graph.tails[slot] = _END, last


@kernel
def _look(graph: _Graph, queue: MergeQueue, rule: int, place: int) -> None:
    points, slot = graph.points, queue.slots[place]
    best, best_pair, found = np.inf, 0, slot
    if graph.sizes[slot] > 0:
        _tidy(graph, slot, rule)
        link = graph.heads[slot]
        while link != _END:
            other, distance = graph.targets[link], graph.lengths[link]
            graph.seen[other] = _END
            if rule <= _WARD:
                factor = ward_factor(graph.sizes[slot], graph.sizes[other]) if rule else 1.0
                distance = np.sqrt(factor * squared_distance(points, slot, points, other))
            pair = pair_of(graph.keys[slot], graph.keys[other])
            if precedes(distance, pair, best, best_pair):
                best, best_pair, found = distance, pair, other
            link = graph.nexts[link]
    queue.distances[place], queue.pairs[place] = best, best_pair
    queue.neighbours[slot], queue.neighbour_sizes[slot] = found, graph.sizes[found]


@kernel
def _look_all(graph: _Graph, queue: MergeQueue, rule: int) -> None:
    for place in range(len(queue.slots)):
        _look(graph, queue, rule, place)


@kernel
def _merge(graph: _Graph, queue: MergeQueue, rule: int, merges: Merges, done: int) -> int:
    top, stop = 0, done + MERGES_PER_CALL
    while done < stop and queue.distances[top] < np.inf:
        slot = queue.slots[top]
        other = queue.neighbours[slot]
        if graph.sizes[slot] > 0 and graph.sizes[other] == queue.neighbour_sizes[slot]:
            merges.pairs[done], merges.heights[done] = queue.pairs[top], queue.distances[top]
            done += 1
            _absorb(graph, slot, other)
        _look(graph, queue, rule, top)
        sink(queue, top)
    return done
