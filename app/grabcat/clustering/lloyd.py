"""Lloyd's algorithm (1982), one step at a time."""

import numpy as np

from grabcat.clustering.assignment import misfit, reassign
from grabcat.runtime.arrays import Floats, Ints
from grabcat.runtime.kernels import kernel
from grabcat.runtime.parallel import parallel_map, spans

# Work is counted as points × centres × axes. A span needs this much work to be worth a thread, and
# each point has a fixed cost as well.
_WORK_PER_SPAN = 4_000_000
_WORK_PER_POINT = 100


class Lloyd:
    """A k-means run in progress: call `assign` and `update` in turn, `assign` first."""

    def __init__(self, points: Floats, weights: Floats, centers: Floats) -> None:
        self._points, self._weights = points, weights
        self._spans = spans(len(points), _WORK_PER_SPAN // (centers.size + _WORK_PER_POINT), 8)
        self._start_from(centers)

    def assign(self) -> int:
        """Assign each point to its nearest centre, and return how many changed cluster.

        The centre of an empty cluster moves to the point that is farthest from its own centre. If
        every point is exactly on a centre, there are too few distinct points, and the empty
        clusters are dropped.
        """
        moved = self._reassign()
        while not (occupied := self._totals[:-1, -1] > 0).all():
            _, distance, farthest = self._misfit()
            if distance == 0:
                self._start_from(self.centers[occupied])
                self._reassign()
                break
            centers = self.centers.copy()
            centers[occupied.argmin()] = self._points[farthest]
            self._move_to(centers)
            moved += self._reassign()
        return moved

    def update(self) -> None:
        """Move each centre to the mean of its points."""
        self._move_to(self._totals[:-1, :-1] / self._totals[:-1, -1:])

    def inertia(self) -> float:
        """J, the sum of squared distances from the points to their centres."""
        return self._misfit()[0]

    def _start_from(self, centers: Floats) -> None:
        k, axes = centers.shape
        self.centers: Floats = np.array(centers, np.float64)
        # All points start in an extra cluster k, so the first assignment needs no special code.
        self.labels = np.full(len(self._points), k, np.uint32)
        self._expiry = np.zeros(len(self._points))
        self._drift = np.zeros(k + 1)
        self._totals = np.zeros((k + 1, axes + 1))

    def _move_to(self, centers: Floats) -> None:
        _add_drift(self.centers, centers, self._drift)
        self.centers = centers

    def _reassign(self) -> int:
        def reassign_span(span: tuple[int, int]) -> tuple[float, Floats]:
            part = slice(*span)
            change = np.zeros(self._totals.shape)
            state = self._points[part], self._weights[part], self.labels[part], self._expiry[part]
            return reassign(*state, self.centers, self._drift, change), change

        results = parallel_map(reassign_span, self._spans)
        for _, change in results:
            self._totals += change
        return round(sum(moved for moved, _ in results))

    def _misfit(self) -> tuple[float, float, int]:
        def measure_span(span: tuple[int, int]) -> tuple[float, float, int]:
            part = slice(*span)
            state = self._points[part], self._weights[part], self.labels[part]
            total, distance, row = misfit(*state, self.centers)
            return total, distance, span[0] + row

        results = parallel_map(measure_span, self._spans)
        _, distance, farthest = max(results, key=lambda result: result[1])
        return sum(total for total, _, _ in results), distance, farthest


def nearest_centers(points: Floats, centers: Floats) -> Ints:
    """Return each point's nearest centre. Unlike `Lloyd.assign`, this never moves a centre."""
    lloyd = Lloyd(points, np.ones(len(points)), centers)
    lloyd._reassign()
    return lloyd.labels


@kernel
def _add_drift(old: Floats, new: Floats, drift: Floats) -> None:
    """Add to each cluster's `drift` the most by which its points' margins can have shrunk.

    That is the distance that its own centre moved, plus the longest move of any other centre.
    """
    steps = np.zeros(len(old))
    longest = runner_up = 0.0
    for center in range(len(old)):
        for axis in range(old.shape[1]):
            steps[center] += (new[center, axis] - old[center, axis]) ** 2
        steps[center] = np.sqrt(steps[center])
        runner_up = max(runner_up, min(longest, steps[center]))
        longest = max(longest, steps[center])
    for center in range(len(old)):
        other = runner_up if steps[center] == longest else longest
        # Round up, so that a tiny move is not lost when it is added to a large sum.
        drift[center] = (drift[center] + steps[center] + other) * (1 + 1e-15)
