"""Scoring many segmentations of one photo, at full size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grabcat.evaluation.boundary import TrueBoundary
from grabcat.evaluation.metrics import UNKNOWN
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.resize import nearest_indices
from grabcat.runtime.arrays import Floats, Ints, Mask, Pixels
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import kernel
from grabcat.segmentation.regions import look_up
from grabcat.segmentation.result import Segmentation


class Score(NamedTuple):
    """Of one image, or the mean over several."""

    accuracy: float
    iou: float
    boundary: float
    baseline: float  # the accuracy of one segment that covers everything
    seconds: float  # to segment it alone, from decoded pixels to labels on the shrunk picture


class Scorer:
    """`truth` is 255 for foreground, 0 for background and 128 for pixels that count nowhere."""

    def __init__(self, truth: Pixels) -> None:
        self._truth = truth
        known = truth != UNKNOWN
        if not known.any():
            raise InputError("Every pixel of the mask is unknown.")
        self._known = None if known.all() else known
        self._boundary = TrueBoundary(truth > UNKNOWN)
        self._cell_counts: dict[Size, Floats] = {}

    def score(self, result: Segmentation, segments: Sequence[int] | None = None) -> Score:
        """Score these segments as the foreground, or else those that the course's rule takes."""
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
        """(2, k + 1): background and foreground pixels in label -1 and then in each segment."""
        if result.settings.enlarge != "nearest" or has_alpha(result.photo.pixels):
            return self._tally(result.labels + 1, result.k + 1)
        # Each cell becomes a fixed block, so the full-size pixels are counted once for all results.
        size = result.grid_size
        if size not in self._cell_counts:
            cells = np.arange(size.pixels, dtype=np.int32).reshape(size.shape)
            self._cell_counts[size] = self._tally(cells, size.pixels).astype(np.float64)
        labels = np.add(result.grid_labels.ravel(), 1, dtype=np.intp)
        sums = [np.bincount(labels, counts, result.k + 1) for counts in self._cell_counts[size]]
        return np.array(sums, np.int64)

    def _tally(self, groups: Ints, count: int) -> Ints:
        (height, width), counts = self._truth.shape, np.zeros((2, count), np.int64)
        columns = nearest_indices(groups.shape[1], width)
        starts = np.searchsorted(columns, np.arange(groups.shape[1] + 1))
        rows = nearest_indices(len(groups), height)
        _count_blocks(self._truth, groups.astype(np.int32, copy=False), rows, starts, counts)
        return counts


def mask_of(result: Segmentation, taken: Mask) -> Mask:
    return result.enlarge(look_up(taken, result.grid_labels, outside=False), outside=False)


def _taken(counts: Ints, segments: Sequence[int] | None) -> Mask:
    back, fore = counts[:, 1:]
    if segments is not None:
        return np.isin(range(len(fore)), segments)
    taken: Mask = (fore >= back) & (fore > 0)
    return taken


@kernel
def _count_blocks(truth: Pixels, groups: Ints, rows: Ints, starts: Ints, counts: Ints) -> None:
    """Sum each band of rows down its columns first, which the compiler does many at a time."""
    height, width = truth.shape
    back, fore = np.zeros(width, np.int32), np.zeros(width, np.int32)
    for y in range(height):
        line = truth[y]
        for x in range(width):
            back[x] += line[x] == 0
            fore[x] += line[x] == 255
        if y + 1 < height and rows[y + 1] == rows[y]:
            continue
        for column in range(len(starts) - 1):
            group = groups[rows[y], column]
            for x in range(starts[column], starts[column + 1]):
                counts[0, group] += back[x]
                counts[1, group] += fore[x]
        back[:] = fore[:] = 0
