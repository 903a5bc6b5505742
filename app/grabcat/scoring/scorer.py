"""Scoring many segmentations of one photo, at full size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grabcat.imaging.pixels import Size, has_alpha
from grabcat.runtime.arrays import Floats, Ints, Mask, Pixels
from grabcat.runtime.errors import InputError
from grabcat.scoring.boundary import TrueBoundary
from grabcat.scoring.datasets.masks import UNKNOWN
from grabcat.scoring.metrics import tally
from grabcat.segmentation.regions import look_up
from grabcat.segmentation.result import Segmentation


class Score(NamedTuple):
    """Of one image, or the mean over several."""

    accuracy: float
    iou: float
    boundary: float
    baseline: float  # the accuracy of one segment that covers everything
    seconds: float  # the time from decoded pixels to labels on the shrunk picture, with no cache


def check_scorable(truth: Pixels) -> None:
    for name, missing in (("foreground", truth.max() < 255), ("background", truth.min() > 0)):
        if missing:
            raise InputError(f"The mask has no {name}, so any segmentation would score 1.")


class Scorer:
    """`truth` is 255 for foreground, 0 for background and 128 for pixels to ignore."""

    def __init__(self, truth: Pixels) -> None:
        self._truth = truth
        check_scorable(truth)
        known = truth != UNKNOWN
        self._known = None if known.all() else known
        self._boundary = TrueBoundary(truth > UNKNOWN)
        self._cell_counts: dict[Size, Floats] = {}

    def score(self, result: Segmentation, segments: Sequence[int] | None = None) -> Score:
        """Score `segments` as the foreground.

        By default, a segment is foreground if at least half of it is.
        """
        back, fore = counts = self._counts(result)
        taken = _taken(counts, segments)
        hits, false_hits = fore[1:][taken].sum(), back[1:][taken].sum()
        total, union = counts.sum(), fore.sum() + false_hits
        mask = mask_of(result, taken)
        if self._known is not None:
            mask &= self._known
        return Score(
            accuracy=float((hits + back.sum() - false_hits) / total),
            iou=float(hits / union) if union else 1.0,
            boundary=self._boundary.f_score(mask),
            baseline=float(counts.sum(axis=1).max() / total),
            seconds=sum(result.seconds.values()),
        )

    def taken(self, result: Segmentation, segments: Sequence[int] | None = None) -> Mask:
        """For each segment, whether `score` counts it as foreground."""
        return _taken(self._counts(result), segments)

    def _counts(self, result: Segmentation) -> Ints:
        """Count the background and foreground pixels in label -1 and each segment: (2, k + 1)."""
        in_blocks = result.settings.enlarge == "nearest" and result.grid_size != result.photo.size
        if not in_blocks or has_alpha(result.photo.pixels):
            return tally(self._truth, result.labels, result.k)
        # Each grid cell covers a fixed block of pixels. So the truth is counted once per cell, and
        # all results of this size reuse the counts.
        size = result.grid_size
        if size not in self._cell_counts:
            cells = np.arange(size.pixels, dtype=np.int32).reshape(size.shape)
            self._cell_counts[size] = tally(self._truth, cells, size.pixels)[:, 1:].astype(float)
        labels = np.add(result.grid_labels.ravel(), 1, dtype=np.intp)
        sums = [np.bincount(labels, counts, result.k + 1) for counts in self._cell_counts[size]]
        return np.array(sums, np.int64)


def mask_of(result: Segmentation, taken: Mask) -> Mask:
    return result.enlarge(look_up(taken, result.grid_labels, outside=False), outside=False)


def _taken(counts: Ints, segments: Sequence[int] | None) -> Mask:
    back, fore = counts[:, 1:]
    if segments is not None:
        return np.isin(range(len(fore)), segments)
    taken: Mask = (fore >= back) & (fore > 0)
    return taken
