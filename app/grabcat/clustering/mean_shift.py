"""Mean shift with a flat kernel (Fukunaga and Hostetler, 1975; Comaniciu and Meer, 2002).

The papers leave some choices open: where windows start, when they stop, and which of two nearby
modes is kept. We make the same choices as scikit-learn.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grabcat.clustering.distinct import distinct_points
from grabcat.clustering.kdtree import STACK_SIZE, KdTree, build_tree
from grabcat.clustering.lloyd import nearest_centers
from grabcat.clustering.points import checked_length, checked_points, dot, squared_distance
from grabcat.runtime.arrays import Floats, Ints, Mask
from grabcat.runtime.kernels import kernel, summing_kernel
from grabcat.runtime.parallel import parallel_map, spans

MOST_SHIFTS = 301
SETTLED = 1e-3  # a window stops when it moves less than this share of the bandwidth
_LEAF_SIZE = 64  # with SIMD, scanning this many points costs about as much as testing a few boxes


@dataclass(frozen=True, eq=False)
class MeanShiftFit:
    labels: Ints  # (n,) each point's nearest mode
    centers: Floats  # (k, d) the modes, densest first

    def __repr__(self) -> str:
        return f"<Mean shift: {len(self.labels):,} points, {len(self.centers)} modes>"


def mean_shift(points: ArrayLike, bandwidth: float) -> MeanShiftFit:
    """Cluster (n, d) `points` around their density peaks. `bandwidth` is the windows' radius."""
    distinct, weights, inverse = distinct_points(checked_points(points))
    centers = Windows(distinct, weights, checked_length(bandwidth, "bandwidth")).modes()
    return MeanShiftFit(nearest_centers(distinct, centers).view(np.int32)[inverse], centers)


class Windows:
    """Moves windows over distinct, weighted points."""

    def __init__(self, points: Floats, weights: Floats, bandwidth: float) -> None:
        self._points, self._bandwidth, self._count = points, bandwidth, weights.sum()
        self._tree = build_tree(points, weights, np.arange(len(points)), _LEAF_SIZE)
        # The last row is all ones, so that the same sums give a window's weight.
        self._columns = np.vstack([self._tree.points.T, np.ones(len(points))])
        self._sums = _node_sums(self._tree, self._columns)

    def starts(self) -> Floats:
        """Return the places where windows start: the grid nodes that are nearest to some point.

        The grid's spacing is the bandwidth. The points themselves are used if the grid would save
        no work, or if no node has a point within reach, which can happen in many dimensions.
        """
        corners = distinct_points(np.round(self._points / self._bandwidth)).points
        if len(corners) < self._count:
            # scikit-learn computes these in float32, which can change the result for integer data.
            with np.errstate(over="ignore"):
                seeds = (corners.astype(np.float32) * np.float32(self._bandwidth)).astype(float)
            # Far from the origin float32 is too coarse, so the exact places are used there.
            exact = corners * self._bandwidth
            seeds = np.where(np.abs(seeds - exact) < self._bandwidth / 1000, seeds, exact)
            if (reaches := self.shifted(seeds, 1)[1] > 0).any():
                return np.asarray(seeds[reaches])
        return self._points

    def shifted(self, windows: Floats, most_shifts: int) -> tuple[Floats, Floats]:
        """Shift the windows up to `most_shifts` times. Return their places and their weights."""
        places, held = windows.copy(), np.zeros(len(windows))

        def climb(span: tuple[int, int]) -> None:
            part, data = slice(*span), (self._tree, self._columns, self._sums)
            _climb(*data, self._bandwidth, most_shifts, places[part], held[part])

        parallel_map(climb, spans(len(windows), 1 + 20_000 // len(self._points), 2000))
        return places, held

    def modes(self) -> Floats:
        places, held = self.shifted(self.starts(), MOST_SHIFTS)
        densest_first = places[np.lexsort((*places.T[::-1], held))[::-1]]
        by_first_axis = densest_first[:, 0].argsort()
        return np.asarray(densest_first[_apart(densest_first, by_first_axis, self._bandwidth)])


@summing_kernel
def _node_sums(tree: KdTree, columns: Floats) -> Floats:
    sums = np.zeros((len(tree.starts), len(columns)))
    for node in range(len(sums) - 1, 0, -1):
        start, stop = tree.starts[node], tree.stops[node]
        for axis in range(len(columns)):
            if 2 * node < len(sums):
                sums[node, axis] = sums[2 * node, axis] + sums[2 * node + 1, axis]
            else:
                sums[node, axis] = dot(tree.sizes[start:stop], columns[axis, start:stop])
    return sums


@summing_kernel
def _climb(
    tree: KdTree,
    columns: Floats,
    sums: Floats,
    bandwidth: float,
    most_shifts: int,
    places: Floats,
    held: Floats,
) -> None:
    totals, scratch = np.empty(len(columns)), np.empty(_LEAF_SIZE)
    stack = np.empty(STACK_SIZE, np.int64)
    for window in range(len(places)):
        place = places[window]
        for _ in range(most_shifts):
            _add_up_window(tree, columns, sums, place, bandwidth**2, totals, stack, scratch)
            held[window] = totals[-1]
            if totals[-1] == 0:
                break
            moved = 0.0
            for axis in range(len(place)):
                mean = totals[axis] / totals[-1]
                moved += (mean - place[axis]) ** 2
                place[axis] = mean
            if moved <= (SETTLED * bandwidth) ** 2:
                break


@summing_kernel
def _add_up_window(
    tree: KdTree,
    columns: Floats,
    sums: Floats,
    place: Floats,
    reach: float,
    totals: Floats,
    stack: Ints,
    scratch: Floats,
) -> None:
    """Sum the points within the squared distance `reach` of `place`, into `totals`.

    A node that lies wholly inside the window adds its stored sums, without visiting its points.
    """
    totals[:], stack[0], depth = 0, 1, 0
    while depth >= 0:
        node, nearest, farthest = stack[depth], 0.0, 0.0
        depth -= 1
        for axis in range(len(place)):
            below, above = tree.lows[node, axis] - place[axis], place[axis] - tree.highs[node, axis]
            nearest += max(below, above, 0.0) ** 2
            farthest += min(below, above) ** 2
        if nearest > reach:
            continue
        if farthest <= reach:
            for axis in range(len(totals)):
                totals[axis] += sums[node, axis]
        elif 2 * node < len(sums):
            stack[depth + 1], stack[depth + 2] = 2 * node, 2 * node + 1
            depth += 2
        else:
            start, stop = tree.starts[node], tree.stops[node]
            _add_up_leaf(columns, tree.sizes, start, place, reach, totals, scratch[: stop - start])


@summing_kernel
def _add_up_leaf(
    columns: Floats,
    weights: Floats,
    start: int,
    place: Floats,
    reach: float,
    totals: Floats,
    scratch: Floats,
) -> None:
    for i in range(len(scratch)):
        scratch[i] = 0
    for axis in range(len(place)):
        values, middle = columns[axis, start:], place[axis]
        for i in range(len(scratch)):
            scratch[i] += (values[i] - middle) * (values[i] - middle)
    counted, inside = weights[start:], 0.0
    for i in range(len(scratch)):
        scratch[i] = counted[i] if scratch[i] <= reach else 0.0
        inside += scratch[i]
    if inside:
        totals[-1] += inside
        for axis in range(len(place)):
            totals[axis] += dot(scratch, columns[axis, start:])


@kernel
def _apart(modes: Floats, by_first_axis: Ints, bandwidth: float) -> Mask:
    """Choose which modes to keep. Each kept mode removes the later ones within the bandwidth."""
    stands, firsts = np.ones(len(modes), np.bool_), modes[by_first_axis, 0]
    for mode in range(len(modes)):
        if stands[mode]:
            low = np.searchsorted(firsts, modes[mode, 0] - bandwidth)
            high = np.searchsorted(firsts, modes[mode, 0] + bandwidth, side="right")
            for other in by_first_axis[low:high]:
                if other > mode and squared_distance(modes, mode, modes, other) <= bandwidth**2:
                    stands[other] = False
    return stands
