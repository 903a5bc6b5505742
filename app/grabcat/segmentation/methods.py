"""The clustering methods on offer. An entry here appears in the page, the commands and the API."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from grabcat.clustering.hac import QUADRATIC_LINKAGES, hac
from grabcat.clustering.kmeans import kmeans
from grabcat.clustering.lloyd import nearest_centers
from grabcat.clustering.mean_shift import mean_shift
from grabcat.clustering.mixture import gaussian_mixture
from grabcat.clustering.tree import Tree
from grabcat.runtime.arrays import Ints
from grabcat.segmentation.own.calling import OwnCode

if TYPE_CHECKING:
    from grabcat.segmentation.points import Points
    from grabcat.segmentation.settings import Settings

MOST_SEGMENTS = 256
OWN_OPTIONS = "k", "seed"
_MOST_KMEANS_WORK = 2e11  # points × centres × channels; about a minute at worst
_MOST_QUADRATIC_PIXELS = 10_000
_MOST_CHAINING_PIXELS = 50_000


class Clusters(NamedTuple):
    labels: Ints
    tree: Tree | None = None


class Cost(NamedTuple):
    """The memory that a method needs, and the most pixels that it can cluster."""

    bytes_per_pixel: int
    most_pixels: int
    reason: str  # what causes that limit, for the notice
    bytes_per_pair: int = 0  # for each pair of points, if a distance matrix is stored


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    options: tuple[str, ...]  # the settings that it uses, apart from those that all methods use
    cluster: Callable[["Points", "Settings"], Clusters]
    cost: Callable[["Settings"], Cost]
    # Takes the number of points wanted and returns how many there is time for. It may take seconds.
    most_points: Callable[[int, "Settings"], int] | None = None
    code: OwnCode | None = field(default=None, repr=False)  # set if a student wrote it


def _by_kmeans(points: "Points", settings: "Settings") -> Clusters:
    options = settings.init, settings.seed, settings.max_iter, settings.restarts
    return Clusters(kmeans(points.values, settings.k, *options).labels)


def _kmeans_cost(settings: "Settings") -> Cost:
    # Later iterations skip most points, so they count for little.
    passes = settings.restarts * (min(settings.max_iter, 20) + settings.max_iter / 10)
    work = passes * (settings.k + 10) * (settings.channels + 2)
    most = int(_MOST_KMEANS_WORK / work)
    return Cost(60 + 28 * settings.channels, most, "k-means with these settings")


def _by_hac(points: "Points", settings: "Settings") -> Clusters:
    def build() -> Tree:
        return hac(points.values, settings.linkage, points.touching if settings.neighbors else None)

    # The tree is cached without k, because it can be cut at any k.
    tree = points.stage("cluster", (settings.linkage, settings.neighbors), build)
    return Clusters(tree.cut(settings.k), tree)


def _hac_cost(settings: "Settings") -> Cost:
    channels, linkage = settings.channels, f"{settings.linkage} linkage"
    memory = 300 + 48 * channels
    if settings.neighbors:
        # Except with Ward linkage, one cluster tends to grow a pixel at a time. Its long border is
        # scanned at every merge, which is slow.
        most = 1_000_000 if settings.linkage == "ward" else _MOST_CHAINING_PIXELS
        return Cost(memory, most, f"{linkage} between neighbours")
    if settings.linkage in QUADRATIC_LINKAGES:
        return Cost(memory, _MOST_QUADRATIC_PIXELS, linkage, bytes_per_pair=4)
    # A k-d tree gets slower as the number of dimensions grows.
    limits = [(5, 1_000_000), (6, 200_000), (10, 80_000), (20, 30_000), (math.inf, 20_000)]
    most = _limit_for(channels, limits)
    return Cost(memory, most, f"{linkage} on {channels} channels")


def _by_mixture(points: "Points", settings: "Settings") -> Clusters:
    fit = gaussian_mixture(
        points.values, settings.k, settings.seed, settings.max_iter, init=settings.init
    )
    # Renumber the labels, because a Gaussian may end up with no points.
    return Clusters(np.unique(fit.labels, return_inverse=True)[1])


def _mixture_cost(settings: "Settings") -> Cost:
    work = settings.max_iter * settings.k * (settings.channels**2 + 30)
    most = int(_MOST_KMEANS_WORK / work)
    return Cost(100 + 40 * settings.channels, most, "a Gaussian mixture with these settings")


def _by_mean_shift(points: "Points", settings: "Settings") -> Clusters:
    fit = mean_shift(points.values, settings.bandwidth)
    too_many = len(fit.centers) > MOST_SEGMENTS
    labels = nearest_centers(points.values, fit.centers[:MOST_SEGMENTS]) if too_many else fit.labels
    return Clusters(np.unique(labels, return_inverse=True)[1])


def _mean_shift_cost(settings: "Settings") -> Cost:
    # With more channels there are more windows, and each must look at more of the points.
    limits = [(3, 1_000_000), (5, 200_000), (8, 20_000), (math.inf, 5000)]
    most = _limit_for(settings.channels, limits)
    return Cost(100 + 56 * settings.channels, most, f"mean shift on {settings.channels} channels")


def _limit_for(channels: int, limits: Sequence[tuple[float, int]]) -> int:
    return next(pixels for most_channels, pixels in limits if channels <= most_channels)


_SEEDED = "k", "init", "max_iter", "seed"
_BUILT_IN = [
    Method("kmeans", "k-means", (*_SEEDED, "restarts"), _by_kmeans, _kmeans_cost),
    Method("hac", "HAC", ("k", "linkage", "neighbors"), _by_hac, _hac_cost),
    Method("gaussian_mixture", "Gaussian mixture", _SEEDED, _by_mixture, _mixture_cost),
    Method("mean_shift", "Mean shift", ("bandwidth",), _by_mean_shift, _mean_shift_cost),
]
METHODS = {method.name: method for method in _BUILT_IN}


def idle_options(name: str) -> set[str]:
    """Return the settings that this method ignores. An unknown method counts as a student's."""
    used = METHODS[name].options if name in METHODS else OWN_OPTIONS
    return {option for one in list(METHODS.values()) for option in one.options} - {*used}
