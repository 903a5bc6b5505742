"""Input checks and distance functions that the clustering methods share."""

from numbers import Integral, Real
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import kernel, summing_kernel
from grabcat.runtime.parallel import parallel_map, spans

# Coordinates are limited so that squared distances cannot overflow a float64.
LARGEST_COORDINATE = 1e100


def checked_points(points: ArrayLike, name: str = "points") -> Array:
    """Return `points` as a C-ordered (n, d) array of uint8, float32 or float64."""
    try:
        array = np.asarray(points)
    except ValueError as error:
        raise InputError(f"The rows of {name} must all have the same length.") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"The {name} must be real numbers, not {array.dtype}.")
    if array.ndim != 2 or array.size == 0:
        raise InputError(f"The {name} must have shape (n, d), both at least 1, not {array.shape}.")
    if array.dtype.kind == "f":
        parts = [array[slice(*span)] for span in spans(len(array), 2**18 // array.shape[1], 1000)]
        extremes = np.array(parallel_map(lambda part: (part.min(), part.max()), parts), np.float64)
        if not np.isfinite(extremes).all():
            raise InputError(f"The {name} must be finite, but hold NaN or infinity.")
        if np.abs(extremes).max() > LARGEST_COORDINATE:
            raise InputError(f"The {name} must lie within ±{LARGEST_COORDINATE:g}.")
    kept = array.dtype in (np.uint8, np.float32)
    return np.ascontiguousarray(array, array.dtype if kept else np.float64)


def checked_length(value: object, name: str, may_be_zero: bool = False) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    length = float(cast(float, value)) if is_number else -1
    if not (0 < length < LARGEST_COORDINATE or (may_be_zero and length == 0)):
        least = "of at least 0" if may_be_zero else "above 0"
        raise InputError(f"{name} must be a number {least}, not {value!r}.")
    return length


def checked_count(value: object, name: str, least: int = 1) -> int:
    """Return `value` as an int, if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def cluster_means(points: Floats, weights: Floats, labels: Ints) -> Floats:
    """The weighted mean of each cluster. Every label up to the largest must be in use."""
    sums = np.stack([np.bincount(labels, axis * weights) for axis in points.T], axis=1)
    return np.asarray(sums / np.bincount(labels, weights)[:, None])


@kernel
def squared_distance(points: Floats, row: int, others: Floats, other: int) -> float:
    axes = points.shape[1]
    # A long sum runs as four, so that each addition need not wait for the one before.
    fours = axes // 4 * 4 if axes >= 48 else 0
    a = b = c = d = 0.0
    for first in range(0, fours, 4):
        one, two, axis = points[row], others[other], np.uint64(first)
        a += (np.float64(one[axis]) - two[axis]) ** 2
        b += (np.float64(one[axis + np.uint64(1)]) - two[axis + np.uint64(1)]) ** 2
        c += (np.float64(one[axis + np.uint64(2)]) - two[axis + np.uint64(2)]) ** 2
        d += (np.float64(one[axis + np.uint64(3)]) - two[axis + np.uint64(3)]) ** 2
    total = a + b + c + d
    for rest in range(np.uint64(fours), np.uint64(axes)):
        gap = np.float64(points[row, rest]) - others[other, rest]
        total += gap * gap
    return total


@summing_kernel
def dot(one: Floats, other: Floats) -> float:
    total = 0.0
    for index in range(len(one)):
        total += one[index] * other[index]
    return total
