"""The best two-way labelling of a graph, by a minimum cut.

The flow is found by push-relabel (Goldberg and Tarjan, 1988), with a global relabelling each round.
SciPy's max-flow takes whole numbers and several milliseconds to set up; a click needs a few cuts.
"""

import numpy as np

from grabcat.runtime.arrays import Floats, Ints, Mask
from grabcat.runtime.kernels import kernel

_NOTHING = 1e-9


def graph_cut(gains: Floats, pairs: Ints, costs: Floats) -> Mask:
    """Choose the nodes that maximise their summed `gains`, less the `costs` of the pairs parted."""
    # Arc 2i runs along pair i and arc 2i+1 back.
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
    """Push excess in waves towards the nodes that lack some, until none can move.

    Returns each node's distance from such a node through unsaturated arcs, or -1.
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
