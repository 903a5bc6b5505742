"""How well a segmentation agrees with the true foreground."""

from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from grabcat.imaging.read import Picturelike, is_source
from grabcat.imaging.resize import block_starts, nearest_indices
from grabcat.runtime.arrays import Array, Ints, Pixels
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import kernel
from grabcat.scoring.datasets.masks import guess_meaning, read_mask


def accuracy(labels: ArrayLike, truth: Picturelike) -> float:
    """The course's score: the share of pixels that agree with `truth`.

    A segment counts as foreground if at least half of it is foreground in `truth`. Label -1 marks
    transparent pixels, which always count as background.

    `truth` is a mask whose values have a clear meaning, such as bool, or 0 and 255 with 128 for
    pixels to ignore.
    """
    labels = np.asarray(labels)
    if labels.ndim != 2 and not is_source(truth) and np.shape(cast(Array, truth)) == labels.shape:
        labels, truth = labels.reshape(1, -1), np.reshape(cast(Array, truth), (1, -1))
    coded = read_mask(truth)
    if labels.shape != coded.codes.shape:
        raise InputError(
            f"The labels have shape {labels.shape}, but the truth {coded.codes.shape}."
        )
    meaning, sure = guess_meaning([coded.value_set])
    if not sure:
        raise InputError(
            f"The truth holds {', '.join(meaning)}, which could be read in more than one way. Give "
            "it as bool, or as 0 and 255 with 128 for unknown."
        )
    if labels.dtype.kind not in "biu" or not labels.size or labels.min() < -1:
        raise InputError("The labels must be integers of at least -1.")
    counts = tally(coded.truth(meaning), labels, int(labels.max()) + 1)
    if not counts.any():
        raise InputError("Every pixel of the truth is unknown.")
    if not counts[1].any():
        raise InputError("The truth has no foreground, so any segmentation would score 1.")
    return float((counts[0, 0] + counts[:, 1:].max(axis=0).sum()) / counts.sum())


def tally(truth: Pixels, groups: Ints, count: int) -> Ints:
    """Count the background and foreground pixels in each group, as a (2, count + 1) array.

    Column 0 is for group -1. If `groups` is smaller than `truth`, it is treated as if it were
    enlarged by nearest neighbour.
    """
    (height, width), counts = truth.shape, np.zeros((2, count + 1), np.int64)
    starts = block_starts(groups.shape[1], width)
    rows = nearest_indices(len(groups), height)
    whole = np.int32 if count < 2**31 else np.int64
    _count_blocks(truth, np.ascontiguousarray(groups, whole), rows, starts, counts)
    return counts


@kernel
def _count_blocks(truth: Pixels, groups: Ints, rows: Ints, starts: Ints, counts: Ints) -> None:
    """Each band of rows is first summed by column, because the compiler can vectorise that."""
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
            group = groups[rows[y], column] + 1
            for x in range(starts[column], starts[column + 1]):
                counts[0, group] += back[x]
                counts[1, group] += fore[x]
        back[:] = fore[:] = 0
