"""Evidence for choosing k: J and the silhouette for each small k."""

from typing import NamedTuple

import numpy as np
import scipy  # which loads its slow subpackages only on use

from grabcat.clustering.elbow import elbow, runs_up_to
from grabcat.clustering.silhouette import silhouette
from grabcat.lab.inputs import LabInput
from grabcat.lab.points import WeightedPoints
from grabcat.lab.setup import MOST_ITERATIONS
from grabcat.runtime.arrays import Floats, Ints

MOST_SCANNED = 16
_SAMPLE = 1000  # the silhouette needs the distance between every pair


class KScan(NamedTuple):
    inertias: dict[int, float]  # by k, from 1
    silhouettes: dict[int, float]  # by k, from 2
    starts: dict[int, Floats]  # of the runs that are plotted

    @property
    def elbow(self) -> int:
        return elbow(list(self.inertias.values()))

    @property
    def best_silhouette(self) -> int:
        return max(self.silhouettes, key=self.silhouettes.__getitem__, default=1)


def scan_k(lab_input: LabInput) -> KScan:
    return lab_input.derived(("scan",), lambda: _scan(lab_input.filled))


def silhouette_sample(data: WeightedPoints) -> Ints:
    """The points of a fixed random sample of the pixels or dots."""
    count = min(_SAMPLE, len(data.members))
    return np.random.default_rng(0).choice(data.members, count, replace=False)


def _scan(data: WeightedPoints) -> KScan:
    sample = silhouette_sample(data)
    distances = scipy.spatial.distance.cdist(data.points[sample], data.points[sample])
    scan = KScan({}, {}, {})
    runs = runs_up_to(data.points, data.weights, MOST_SCANNED, MOST_ITERATIONS)
    for k, (start, run) in enumerate(runs, 1):
        scan.starts[k] = start
        scan.inertias[k] = run.inertia + data.scatter
        if k > 1:
            scan.silhouettes[k] = silhouette(distances, run.labels[sample])
    return scan
