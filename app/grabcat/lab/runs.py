"""The lab's k-means runs: one with all its steps, two compared, or many seeds at once."""

import numpy as np

from grabcat.clustering.history import History, record
from grabcat.clustering.kmeans import KMeansRun, converge
from grabcat.clustering.lloyd import Lloyd
from grabcat.clustering.matching import disagreement, partners
from grabcat.clustering.seeding import Init, choose_centers
from grabcat.lab.inputs import LabInput
from grabcat.lab.merges import merges_of
from grabcat.lab.points import WeightedPoints
from grabcat.lab.setup import MOST_ITERATIONS, Setup, parse_rows
from grabcat.runtime.arrays import Floats, Ints, Mask

SEEDS = range(1, 21)
_COMPARED: tuple[Init, ...] = ("random", "k-means++")


def run_steps(lab_input: LabInput, setup: Setup) -> History:
    """Clusters are numbered like those of one fixed result, so all runs on the data match up."""
    data = lab_input.filled
    history = record(data.points, data.weights, _start(data, setup), MOST_ITERATIONS)
    history = history._replace(inertia=history.inertia + data.scatter)
    return history.reordered(_order(lab_input, setup, history))


def differences(lab_input: LabInput, one: Setup, other: Setup) -> Mask:
    data = lab_input.filled
    return disagreement(_result(data, one).labels, _result(data, other).labels, data.weights)


def seed_spread(lab_input: LabInput, k: int) -> dict[Init, list[float]]:
    """The final J from each of `SEEDS`, for random and for k-means++ starts."""
    data = lab_input.filled

    def inertia(init: Init, seed: int) -> float:
        return _result(data, Setup(k=k, init=init, seed=seed)).inertia + data.scatter

    return lab_input.derived(
        ("spread", k), lambda: {init: [inertia(init, seed) for seed in SEEDS] for init in _COMPARED}
    )


def own_centers(data: WeightedPoints, setup: Setup) -> Floats:
    placed = parse_rows(setup.centers if setup.init == "own" else "", data.axes, "centers")
    return placed[: min(setup.k, len(data.points))]


def _start(data: WeightedPoints, setup: Setup) -> Floats:
    """Centres that have not been placed by hand are drawn at random."""
    init = "random" if setup.init == "own" else setup.init
    rng = np.random.default_rng(setup.seed)
    centers = choose_centers(data.points, data.weights, setup.k, init, rng)
    placed = own_centers(data, setup)
    centers[: len(placed)] = placed
    return centers


def _result(data: WeightedPoints, setup: Setup) -> KMeansRun:
    return converge(Lloyd(data.points, data.weights, _start(data, setup)), MOST_ITERATIONS)


def _order(lab_input: LabInput, setup: Setup, history: History) -> Ints:
    data, k = lab_input.data, history.centers.shape[1]
    if setup.method == "hac":
        reference = merges_of(lab_input, setup.linkage).cut(k)
    elif setup.init == "own":
        return np.arange(k)  # a centre must keep its number while it is being placed
    else:
        reference = lab_input.derived(("reference", k), lambda: _reference(data, k))
    return partners(reference, history.labels[-1], data.weights, k)


def _reference(data: WeightedPoints, k: int) -> Ints:
    """A typical result, numbered from dark to light, or across the plane."""
    run = _result(data, Setup(k=k, init="k-means++"))
    ranks: Ints = run.centers[:, :3].sum(axis=1).argsort().argsort().astype(np.uint8)
    return ranks[run.labels]
