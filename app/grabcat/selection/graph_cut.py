"""Labelling a graph's nodes as foreground or background, by a minimum cut.

The maximum flow is found by push-relabel (Goldberg and Tarjan, 1988), with a global relabelling in
each round. SciPy's max-flow is not used, because it accepts only integers and takes several
milliseconds to set up, and each click needs several cuts.
"""

import numpy as np

from grabcat.runtime.arrays import Floats, Ints, Mask
from grabcat.runtime.kernels import kernel

_NOTHING = 1e-9


def graph_cut(gains: Floats, pairs: Ints, costs: Floats) -> Mask:
    """Choose the nodes that maximise the sum of their `gains` minus the `costs` of cut pairs."""
    # Each pair i has two arcs: arc 2i goes forwards and arc 2i+1 goes backwards.
    tails = pairs.ravel()
    starts = np.r_[0, np.cumsum(np.bincount(tails, minlength=len(gains)))]
    arcs, heads = np.empty(len(tails), np.int64), pairs[:, ::-1].flatten()
    _sort_arcs(tails, starts[:-1].copy(), arcs)
    return _push_relabel(gains.astype(np.float64), starts, arcs, heads, costs.repeat(2)) < 0


@kernel
def _sort_arcs(tails: Ints, places: Ints, arcs: Ints) -> None:
    for arc in range(len(tails)):
        arcs[places[tails[arc]]] = arc
        places[tails[arc]] += 1


@kernel
def _push_relabel(excess: Floats, starts: Ints, arcs: Ints, heads: Ints, residual: Floats) -> Ints:
    """Push flow from nodes with positive excess to nodes with negative excess, until none can move.

    Return each node's distance to a node with negative excess through unsaturated arcs, or -1 if
    there is no such path.
    """
    levels, order = np.empty(len(excess), np.int64), np.empty(len(excess), np.int64)
    moved = True
    while moved:
        reached = 0
        for node in range(len(excess)):
            levels[node] = -1
            if excess[node] < -_NOTHING:
                levels[node], order[reached] = 0, node
                reached += 1
        visited = 0
        while visited < reached:
            node = order[visited]
            visited += 1
            for place in range(starts[node], starts[node + 1]):
                other = heads[arcs[place]]
                if levels[other] < 0 and residual[arcs[place] ^ 1] > _NOTHING:
                    levels[other], order[reached] = levels[node] + 1, other
                    reached += 1
        moved = False
        for index in range(reached - 1, -1, -1):
            node = order[index]
            for place in range(starts[node], starts[node + 1]):
                if excess[node] <= _NOTHING:
                    break
                arc = arcs[place]
                if 0 <= levels[heads[arc]] < levels[node] and residual[arc] > _NOTHING:
                    flow = min(excess[node], residual[arc])
                    excess[node] -= flow
                    excess[heads[arc]] += flow
                    residual[arc] -= flow
                    residual[arc ^ 1] += flow
                    moved = True
    return levels
