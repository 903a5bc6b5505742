"""Putting features on a common scale. Each function takes and returns (n, d) float64."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from grabcat.runtime.arrays import Floats
from grabcat.segmentation.own.calling import OwnCode

# A spread below this fraction of a column's magnitude is only rounding error.
_ROUNDING = 1e-12
# A whitened direction with less than this share of the strongest one's variance is noise.
_FAINTEST_DIRECTION = 1e-4


@dataclass(frozen=True)
class Normalization:
    name: str
    title: str
    explanation: str
    compute: Callable[[Floats], Floats]
    formula: str = ""  # in plain text, for write-ups
    code: OwnCode | None = field(default=None, repr=False)  # set if a student wrote it


def zscore(values: Floats) -> Floats:
    mean = np.einsum("nd->d", values) / len(values)
    # The second pass removes the mean's rounding error, so a constant column becomes exactly 0.
    centred = values - mean
    centred -= np.einsum("nd->d", centred) / len(values)
    deviation = np.sqrt(np.einsum("nd,nd->d", centred, centred) / max(len(values) - 1, 1))
    return _scaled(centred, deviation, mean)


def minmax(values: Floats) -> Floats:
    low = values.min(axis=0)
    return _scaled(values - low, values.max(axis=0) - low, low)


def robust(values: Floats) -> Floats:
    lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
    centred = values - median
    # If a plain background fills the middle half of the values, the quartiles are equal although
    # the column varies. The standard deviation is used then.
    flat = upper - lower <= _ROUNDING * np.abs(median)
    return _scaled(centred, np.where(flat, centred.std(axis=0), upper - lower), median)


def whiten(values: Floats) -> Floats:
    """ZCA whitening. It rotates back afterwards, so each column still matches its feature."""
    standard = zscore(values)
    variances, directions = np.linalg.eigh(standard.T @ standard / max(len(values) - 1, 1))
    strong = variances > _FAINTEST_DIRECTION * variances.max()
    kept = directions[:, strong]
    # Avoid `@` for the rows: BLAS may round equal rows differently, making them distinct points.
    whitened: Floats = np.einsum("nd,de->ne", standard, kept / np.sqrt(variances[strong]) @ kept.T)
    whitened[:, ~standard.any(axis=0)] = 0
    return whitened


def _scaled(centred: Floats, spread: Floats, size: Floats) -> Floats:
    centred /= np.where(spread > _ROUNDING * np.abs(size), spread, np.inf)
    return centred


_BUILT_IN = [
    Normalization(
        "none",
        "None",
        "Raw values. The feature with the widest range counts most.",
        np.array,
        "f’ = f",
    ),
    Normalization(
        "zscore",
        "Z-score",
        "Each channel gets mean 0 and deviation 1.",
        zscore,
        "f’ = (f − m) / s for each channel, where m = Σf / n and s² = Σ(f − m)² / (n − 1)",
    ),
    Normalization(
        "minmax",
        "Min-max",
        "Each channel is stretched from 0 to 1.",
        minmax,
        "f’ = (f − min f) / (max f − min f) for each channel",
    ),
    Normalization(
        "robust",
        "Robust",
        "Each channel gets median 0 and quartiles 1 apart.",
        robust,
        "f’ = (f − median) / (upper quartile − lower quartile) for each channel",
    ),
    Normalization(
        "whiten",
        "Whitening",
        "Z-score, and then correlations between channels are removed.",
        whiten,
        "f’ = C^(−1/2)·z, where z is the z-scored f and C is its covariance matrix",
    ),
]
NORMALIZATIONS = {normalization.name: normalization for normalization in _BUILT_IN}
