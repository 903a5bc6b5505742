"""The lab's k-means runs: one with all its steps, two compared, or many seeds at once."""

from dataclasses import replace

import numpy as np

from grabcat.clustering.history import History, record
from grabcat.clustering.kmeans import KMeansRun, converge
from grabcat.clustering.lloyd import Lloyd
from grabcat.clustering.matching import disagreement, partners
from grabcat.clustering.seeding import Init, choose_centers
from grabcat.lab.inputs import LabInput
from grabcat.lab.k_scan import scan_k
from grabcat.lab.points import WeightedPoints
from grabcat.lab.setup import MOST_ITERATIONS, Setup, parse_rows
from grabcat.runtime.arrays import Floats, Ints, Mask

SEEDS = range(1, 21)
_COMPARED: tuple[Init, ...] = ("random", "k-means++")


def run_steps(lab_input: LabInput, setup: Setup) -> History:
    data, start = lab_input.filled, starting_centers(lab_input, setup)
    history = record(data.points, data.weights, start, MOST_ITERATIONS)
    history = history._replace(inertia=history.inertia + data.scatter)
    return history.reordered(matching_order(lab_input, setup, history.labels[-1], len(start)))


def differences(lab_input: LabInput, one: Setup, other: Setup) -> Mask:
    labels = (final_run(lab_input, setup).labels for setup in (one, other))
    return disagreement(next(labels), next(labels), lab_input.data.weights)


def seed_spread(lab_input: LabInput, k: int) -> dict[Init, list[float]]:
    """The final J from each of `SEEDS`, for random and for k-means++ starts."""

    def inertia(init: Init, seed: int) -> float:
        return final_run(lab_input, Setup(k=k, init=init, seed=seed)).inertia

    return lab_input.derived(
        ("spread", k), lambda: {init: [inertia(init, seed) for seed in SEEDS] for init in _COMPARED}
    )


def own_centers(data: WeightedPoints, setup: Setup) -> Floats:
    placed = parse_rows(setup.centers if setup.init == "own" else "", data.axes, "centers")
    return placed[: min(setup.k, len(data.points))]


def starting_centers(lab_input: LabInput, setup: Setup) -> Floats:
    """Centres that have not been placed by hand are drawn at random."""
    data = lab_input.filled
    if setup.init == "elbow" and setup.k in (plotted := scan_k(lab_input).starts):
        return plotted[setup.k]
    init = "random" if setup.init == "own" else "k-means++" if setup.init == "elbow" else setup.init
    rng = np.random.default_rng(setup.seed)
    centers = choose_centers(data.points, data.weights, setup.k, init, rng)
    placed = own_centers(data, setup)
    centers[: len(placed)] = placed
    return centers


def final_run(lab_input: LabInput, setup: Setup) -> KMeansRun:
    """Its J is that of the pixels."""
    data, start = lab_input.filled, starting_centers(lab_input, setup)
    run = converge(Lloyd(data.points, data.weights, start), MOST_ITERATIONS)
    return replace(run, inertia=run.inertia + data.scatter)


def matching_order(lab_input: LabInput, setup: Setup, labels: Ints, k: int) -> Ints:
    """Numbers the clusters like those of one fixed result, so that all runs on the data match."""
    if setup.init == "own":
        return np.arange(k)  # a centre must keep its number while it is being placed
    reference = lab_input.derived(("reference", k), lambda: _reference(lab_input, k))
    return partners(reference, labels, lab_input.data.weights, k)


def _reference(lab_input: LabInput, k: int) -> Ints:
    """A typical result, numbered from dark to light, or across the plane."""
    run = final_run(lab_input, Setup(k=k, init="k-means++"))
    ranks: Ints = run.centers[:, :3].sum(axis=1).argsort().argsort().astype(np.uint8)
    return ranks[run.labels]
