"""SLIC superpixels (Achanta et al., 2012): k-means in colour and position."""

import math

import numpy as np

from grabcat.clustering.merges import root_of
from grabcat.runtime.arrays import Floats, Ints, Mask
from grabcat.runtime.kernels import kernel
from grabcat.runtime.parallel import parallel_map, spans
from grabcat.segmentation.regions import connected_pieces, look_up, region_means, touching_pairs

_COMPACTNESS = 10.0  # this Lab difference counts as much as a distance of one superpixel's width
_ITERATIONS = 4
_MOST_SHRINKING = 5  # the hidden cells cost time and memory too


def superpixels(lab: Floats, visible: Mask, count: int) -> Ints:
    """Split the visible pixels into about `count` compact regions that follow colour edges."""
    height, width = visible.shape
    step = _step_for(visible, count)
    row_starts, column_starts = _cell_starts(height, step), _cell_starts(width, step)
    rows, columns = len(row_starts) - 1, len(column_starts) - 1
    ys, xs = np.indices((height, width), np.float32) * np.float32(_COMPACTNESS / step)
    values = np.dstack([lab, xs, ys])
    planes = np.ascontiguousarray(values.transpose(2, 0, 1))
    labels = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    labels = labels.repeat(np.diff(row_starts), 0).repeat(np.diff(column_starts), 1)

    def assign(span: tuple[int, int]) -> None:
        _assign(planes, centers, row_starts, column_starts, labels, *span)

    for _ in range(_ITERATIONS):
        means, areas = region_means(values, labels, rows * columns)
        means[areas == 0] = np.inf
        centers = means.astype(np.float32).reshape(rows, columns, 5)
        parallel_map(assign, spans(rows, 8, 4))
    regions = _absorb_fragments(connected_pieces(labels), lab, step * step / 4)
    if visible.all():
        return regions
    shown = np.bincount(regions[visible]) > 0
    return look_up(np.cumsum(shown, dtype=np.int32) - 1, np.where(visible, regions, -1))


def _cell_starts(length: int, step: float) -> Ints:
    cells = max(1, round(length / step))
    return np.arange(cells + 1) * length // cells


def _step_for(visible: Mask, count: int) -> float:
    """The width of a grid's cells, such that about `count` of them hold a visible pixel."""
    step = max(1.0, math.sqrt(visible.size / count))
    least = max(1.0, step / _MOST_SHRINKING)
    for _ in range(0 if visible.all() else 5):
        cells = visible
        for axis, length in enumerate(visible.shape):
            cells = np.logical_or.reduceat(cells, _cell_starts(length, step)[:-1], axis)
        step = max(least, step * math.sqrt(cells.sum() / count))
    return step


@kernel
def _assign(
    planes: Floats,
    centers: Floats,
    row_starts: Ints,
    column_starts: Ints,
    labels: Ints,
    first_row: int,
    last_row: int,
) -> None:
    """Assign each pixel to the nearest of nine centres: those of its grid cell and the 8 around."""
    rows, columns = centers.shape[:2]
    width = labels.shape[1]
    # The candidate centres are copied out for each column, so SIMD can compare a whole row at once.
    spread = np.empty((9, 5, width), np.float32)
    names = np.empty((9, width), np.int32)
    least = np.empty(width, np.float32)
    for row in range(first_row, last_row):
        for candidate in range(9):
            near_row = min(max(row + candidate // 3 - 1, 0), rows - 1)
            for column in range(columns):
                near_column = min(max(column + candidate % 3 - 1, 0), columns - 1)
                for x in range(column_starts[column], column_starts[column + 1]):
                    names[candidate, x] = near_row * columns + near_column
                    for axis in range(5):
                        spread[candidate, axis, x] = centers[near_row, near_column, axis]
        for y in range(row_starts[row], row_starts[row + 1]):
            for x in range(width):
                least[x] = np.inf
            for candidate in range(9):
                for x in range(width):
                    distance = np.float32(0)
                    for axis in range(5):
                        gap = planes[axis, y, x] - spread[candidate, axis, x]
                        distance += gap * gap
                    nearer = distance < least[x]
                    labels[y, x] = names[candidate, x] if nearer else labels[y, x]
                    least[x] = distance if nearer else least[x]


def _absorb_fragments(pieces: Ints, lab: Floats, least_area: float) -> Ints:
    """Join each small piece to the neighbour most like it in colour."""
    colours, areas = region_means(lab, pieces, int(pieces.max()) + 1)
    pairs, _ = touching_pairs(pieces)
    pairs = pairs[(areas[pairs] < least_area).any(axis=1)]
    unlike = np.square(colours[pairs[:, 0]] - colours[pairs[:, 1]]).sum(axis=1)
    parents = np.arange(len(areas))
    _join_small(pairs[unlike.argsort(kind="stable")], areas, least_area, parents)
    return look_up(np.unique(parents, return_inverse=True)[1].astype(np.int32), pieces)


@kernel
def _join_small(pairs: Ints, areas: Ints, least_area: float, parents: Ints) -> None:
    for index in range(len(pairs)):
        one, other = root_of(parents, pairs[index, 0]), root_of(parents, pairs[index, 1])
        if one != other and min(areas[one], areas[other]) < least_area:
            parents[other] = one
            areas[one] += areas[other]
    for piece in range(len(parents)):
        parents[piece] = root_of(parents, piece)
