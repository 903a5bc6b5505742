"""A k-means run with every step kept."""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.lloyd import Lloyd
from grabcat.runtime.arrays import Floats, Ints


class History(NamedTuple):
    """Every step of a run.

    Step 0 places the centres. Odd steps assign points and even steps update the centres. The last
    step is always an assignment.
    """

    centers: Floats  # (steps, k, d)
    inertia: Floats  # (steps - 1,) J after each step but the first
    labels: Ints  # (steps / 2, n) after each assignment
    moved: Floats  # (steps / 2,) the weight that changed cluster

    @property
    def iterations(self) -> int:
        return len(self.labels) - 1

    def reordered(self, order: Ints) -> "History":
        """Return the same run with cluster `order[j]` renumbered as j."""
        names = np.argsort(order).astype(self.labels.dtype)
        return self._replace(centers=self.centers[:, order], labels=names.take(self.labels))


def record(points: Floats, weights: Floats, start: Floats, max_iter: int) -> History:
    """Run from `start`, which must hold no more centres than there are distinct points."""
    lloyd = Lloyd(points, weights, start)
    label_type = np.min_scalar_type(len(start) - 1)
    centers, inertia, moved = [lloyd.centers], [], []
    labels: list[Ints] = []
    while True:
        lloyd.assign()
        labels.append(lloyd.labels.astype(label_type))
        # `assign`'s own count is not used: it counts a point twice if the point moves again to fill
        # an empty cluster.
        moved.append((weights[labels[-1] != labels[-2]] if len(labels) > 1 else weights).sum())
        centers.append(lloyd.centers)
        inertia.append(lloyd.inertia())
        if not moved[-1] or len(labels) > max_iter:
            return History(*map(np.array, (centers, inertia, labels, moved)))
        lloyd.update()
        centers.append(lloyd.centers)
        inertia.append(lloyd.inertia())
