"""What each of the lab's methods ends with."""

from collections.abc import Callable
from typing import NamedTuple

from grabcat.clustering.matching import partners
from grabcat.lab.climbs import climb_of
from grabcat.lab.inputs import LabInput
from grabcat.lab.merges import merges_of
from grabcat.lab.mixtures import mixture_steps
from grabcat.lab.runs import run_steps
from grabcat.lab.setup import Comparison, LabMethod, Setup
from grabcat.runtime.arrays import Floats, Ints


class Result(NamedTuple):
    centers: Floats
    labels: Ints
    covariances: Floats | None = None


def result_of(lab_input: LabInput, setup: Setup) -> Result:
    return _RESULTS[setup.method](lab_input, setup)


def result_beside(lab_input: LabInput, setup: Comparison, method: LabMethod) -> tuple[Result, Ints]:
    """The other method's result, and for each of its clusters the number of the most alike one."""
    own = result_of(lab_input, setup)
    other = result_of(lab_input, setup.model_copy(update={"method": method}))
    k = max(len(own.centers), len(other.centers))
    return other, partners(other.labels, own.labels, lab_input.data.weights, k)[
        : len(other.centers)
    ]


def _by_kmeans(lab_input: LabInput, setup: Setup) -> Result:
    history = run_steps(lab_input, setup)
    return Result(history.centers[-1], history.labels[-1])


def _by_hac(lab_input: LabInput, setup: Setup) -> Result:
    labels = merges_of(lab_input, setup.linkage).cut(setup.k)
    return Result(lab_input.data.means(labels), labels)


def _by_mixture(lab_input: LabInput, setup: Setup) -> Result:
    history = mixture_steps(lab_input, setup)
    return Result(history.centers[-1], history.likeliest[-1, 0], history.covariances[-1])


def _by_mean_shift(lab_input: LabInput, setup: Setup) -> Result:
    climb = climb_of(lab_input, setup.bandwidth)
    return Result(climb.modes, climb.labels)


_RESULTS: dict[LabMethod, Callable[[LabInput, Setup], Result]] = {
    "kmeans": _by_kmeans,
    "hac": _by_hac,
    "gaussian_mixture": _by_mixture,
    "mean_shift": _by_mean_shift,
}
