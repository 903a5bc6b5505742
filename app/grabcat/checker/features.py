"""Checking a student's position-and-colour feature and their normalisation."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from grabcat.checker.clusters import WRAP_ADVICE
from grabcat.checker.task import Case, Fault, Mistake, Task
from grabcat.runtime.arrays import Array
from grabcat.segmentation.normalization import zscore


def _close(one: Array, other: Array) -> bool:
    """Compare loosely enough to allow float32, or a tiny number added to a divisor."""
    return one.shape == other.shape and np.allclose(one, other, rtol=1e-3, atol=1e-3)


def _judge(right: Callable[..., Array], case: Case, values: Array) -> Fault | None:
    expected = right(**case)
    if values.shape != expected.shape:
        return Fault(expected, f"Its shape is {values.shape}, and should be {expected.shape}.")
    if _close(values, expected):
        return None
    worst = np.unravel_index(np.abs(values - expected).argmax(), values.shape)
    place = ", ".join(map(str, worst))
    return Fault(expected, f"At [{place}] it has {values[worst]:.5g}, not {expected[worst]:.5g}.")


def _position_color(image: Array) -> Array:
    rows, columns = np.indices(image.shape[:2]) + 1
    return np.dstack([image, columns, rows])


def _images() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for shape in ((1, 2), (2, 1), (2, 3), (3, 3), (5, 4), (1, 256), (256, 1), (2, 300)):
        yield {"image": rng.integers(256, size=(*shape, 3), dtype=np.uint8)}


def _altered(change: Callable[[Array], Array]) -> Callable[..., Array]:
    return lambda image: change(_position_color(image))


_SWAP = [0, 1, 2, 4, 3]
_POSITION = np.array([0, 0, 0, 1, 1])
_SWAPPED = "x and y are swapped. x is the column, which is the second index of the image."
_FROM_ZERO = "x and y are counted from 0. The course counts them from 1."
_POSITION_MISTAKES = {
    _SWAPPED: lambda right: right[..., _SWAP],
    _FROM_ZERO: lambda right: right - _POSITION,
    f"{_SWAPPED} Also, {_FROM_ZERO}": lambda right: right[..., _SWAP] - _POSITION,
    "the result is uint8, in which positions past 255 wrap round. Return floats.": (
        lambda right: right % 256
    ),
    "the position comes first. The order is r, g, b, x, y.": lambda right: np.roll(right, 2, 2),
    "the colours are in the order b, g, r.": lambda right: right[..., [2, 1, 0, 3, 4]],
    "the colours are divided by 255. They should stay as they are.": (
        lambda right: right / [255, 255, 255, 1, 1]
    ),
    "the pixels are in one long list. Keep the image's rows and columns.": (
        lambda right: right.reshape(-1, 5)
    ),
}

POSITION_COLOR = Task(
    "my_position_color",
    _images,
    partial(_judge, _position_color),
    lambda _: [],
    _close,
    [Mistake(cause, _altered(change)) for cause, change in _POSITION_MISTAKES.items()],
    "ComputePositionColorFeaturesTest.mat",
    lambda file: {"image": file["img"]},
)


def _zscore(values: Array) -> Array:
    return zscore(values.astype(float))


def _tables() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for dtype, top in ((np.float64, 20), (np.uint8, 256)):
        for count, width in ((3, 2), (3, 3), (4, 1), (5, 2), (12, 5)):
            columns = [rng.choice(top, count, replace=False) for _ in range(width)]
            yield {"values": np.stack(columns, axis=1).astype(dtype)}


def _scaled(
    spread: Callable[..., Array], axis: int | None = 0, ddof: int = 1
) -> Callable[..., Array]:
    def imitate(values: Array) -> Array:
        centred = values - values.mean(axis, keepdims=True)
        return np.asarray(centred / spread(values, axis, ddof=ddof, keepdims=True))

    return imitate


_VARIANCE = (
    "it divides by the variance. Divide by the standard deviation, which is its square root."
)
_BY_N = "the variance is found by dividing by n. The course divides by n - 1, which is ddof=1."
_NORMALIZE_MISTAKES = [
    Mistake(_BY_N, _scaled(np.std, ddof=0)),
    Mistake(_VARIANCE, _scaled(np.var)),
    Mistake(f"{_VARIANCE} Also, {_BY_N}", _scaled(np.var, ddof=0)),
    *(
        Mistake(
            f"the mean and deviation are those of {what}. Find them for each column, with axis=0.",
            _scaled(np.std, axis, ddof),
        )
        for axis, what in ((None, "the whole array"), (1, "each row"))
        for ddof in (0, 1)
    ),
    Mistake("the mean is not subtracted.", lambda values: values / values.std(axis=0, ddof=1)),
    Mistake("it does not divide by the deviation.", lambda values: values - values.mean(axis=0)),
    Mistake(
        "it stretches each column from 0 to 1, which is min-max normalisation.",
        lambda values: (values - values.min(axis=0)) / np.ptp(values, axis=0),
    ),
    Mistake(
        f"the result is kept in a uint8 array. {WRAP_ADVICE}",
        lambda values: _zscore(values).astype(values.dtype),
    ),
    Mistake(
        WRAP_ADVICE,
        lambda values: (
            (values - values.mean(axis=0).astype(values.dtype)) / values.std(axis=0, ddof=1)
        ),
    ),
]

NORMALIZE = Task(
    "my_normalize",
    _tables,
    partial(_judge, _zscore),
    lambda _: [],
    _close,
    _NORMALIZE_MISTAKES,
    "NormalizeFeaturesTest.mat",
    lambda file: {"values": file["features"].reshape(-1, file["features"].shape[-1])},
)
