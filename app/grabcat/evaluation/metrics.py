"""How well a segmentation agrees with the true foreground."""

import numpy as np
from numpy.typing import ArrayLike

from grabcat.runtime.errors import InputError

UNKNOWN = 128


def accuracy(labels: ArrayLike, truth: ArrayLike) -> float:
    """The course's score: the share of pixels that agree with `truth` once each segment has gone
    to the foreground if at least half of it is foreground there.

    `truth` is (h, w): bool, 0 and 1, or 0 and 255 with 128 for pixels that count nowhere.
    Label -1, a transparent pixel, is always background.
    """
    labels, truth = np.asarray(labels), np.asarray(truth)
    if truth.ndim == 3 and truth.shape[:2] == labels.shape:
        truth = truth[..., 0]  # a mask as read_image gives it
    if labels.shape != truth.shape:
        raise InputError(f"The labels have shape {labels.shape}, but the truth {truth.shape}.")
    if labels.dtype.kind not in "biu" or not labels.size or labels.min() < -1:
        raise InputError("The labels must be integers of at least -1.")
    known = truth != UNKNOWN
    if not known.any():
        raise InputError("Every pixel of the truth is unknown.")
    foreground = truth > (UNKNOWN if truth.max() > 1 else 0.5)
    if (truth[~foreground & known].max(initial=0) > 1) and truth.max() < UNKNOWN:
        raise InputError("The truth must hold 0 and 1, or 0 and 255 with 128 for unknown.")
    codes = 2 * (labels[known].astype(np.int64) + 1) + foreground[known]
    counts = np.bincount(codes, minlength=codes.max() // 2 * 2 + 2).reshape(-1, 2)
    return float((counts[0, 0] + counts[1:].max(axis=1).sum()) / len(codes))
