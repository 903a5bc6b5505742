"""Carrying labels from the shrunk grid back to a larger picture."""

import cv2
import numpy as np

from grabcat.imaging.pixels import Size, has_alpha, in_bands
from grabcat.imaging.resize import nearest_indices
from grabcat.runtime.arrays import Array, Ints, Mask, Pixels
from grabcat.runtime.kernels import kernel

# A cell's vote falls to a quarter at this squared RGB difference from the pixel.
_COLOUR_SPREAD = 20.0**2


def enlarge(
    values: Array, labels: Ints, colours: Pixels, guide: Pixels, along_edges: bool, outside: int
) -> Array:
    """Give each pixel of `guide` the value of one grid cell, or `outside` if it is transparent.

    `values`, `labels` and `colours` are by cell. A pixel takes the cell under it or, along edges,
    a nearby cell of the label that the cells most like it in place and colour vote for.
    """
    size, grid = Size.of(guide), Size.of(labels)
    rows, columns = (
        nearest_indices(grid.height, size.height),
        nearest_indices(grid.width, size.width),
    )
    contested = _contested(labels) if along_edges and size.pixels > grid.pixels else None
    enlarged, count = np.empty(size.shape, values.dtype), int(labels.max()) + 1

    def enlarge_band(band: slice) -> None:
        if contested is None:
            first, last = rows[band.start], rows[band.stop - 1]
            wide = values[first : last + 1].take(columns, axis=1)
            wide.take(rows[band] - first, axis=0, out=enlarged[band], mode="clip")
        else:
            cells = np.empty(enlarged[band].shape, np.intp)
            _vote(labels, count, colours, contested, guide, rows, columns, band.start, cells)
            values.take(cells, out=enlarged[band], mode="clip")
        if has_alpha(guide):
            enlarged[band][guide[band, :, 3] == 0] = outside

    in_bands(size, enlarge_band)
    return enlarged


def _contested(labels: Ints) -> Mask:
    """The cells beside another label, less one of any label that could otherwise be voted away."""
    spread = cv2.morphologyEx(
        labels.astype(np.int16), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)
    )
    contested: Mask = spread > 0
    safe = np.bincount(labels[~contested] + 1, minlength=labels.max() + 2)[1:]
    if not safe.all():
        cells = np.empty(len(safe) + 1, np.intp)
        cells[labels.ravel()] = np.arange(labels.size)
        contested.flat[cells[:-1][safe == 0]] = False
    return contested


@kernel
def _vote(
    labels: Ints,
    count: int,
    colours: Pixels,
    contested: Mask,
    guide: Pixels,
    rows: Ints,
    columns: Ints,
    top: int,
    cells: Ints,
) -> None:
    height, width = labels.shape
    # One spare place, at the end, for label -1.
    votes, strongest = np.zeros(count + 1), np.zeros(count + 1)
    voters = np.zeros(count + 1, np.intp)
    for y in range(top, top + len(cells)):
        row, exact_row = rows[y], (y + 0.5) * height / len(rows) - 0.5
        near_rows = range(max(row - 1, 0), min(row + 2, height))
        for x in range(len(columns)):
            column = columns[x]
            cells[y - top, x] = row * width + column
            if not contested[row, column]:
                continue
            exact_column = (x + 0.5) * width / len(columns) - 0.5
            near_columns = range(max(column - 1, 0), min(column + 2, width))
            most = 0.0
            for i in near_rows:
                for j in near_columns:
                    label = labels[i, j]
                    if label < 0:
                        continue
                    difference = 0.0
                    for channel in range(3):
                        difference += (
                            np.float64(guide[y, x, channel]) - colours[i, j, channel]
                        ) ** 2
                    closeness = (1.6 - abs(i - exact_row)) * (1.6 - abs(j - exact_column))
                    vote = closeness / (_COLOUR_SPREAD + difference) ** 2
                    votes[label] += vote
                    if vote > strongest[label]:
                        strongest[label], voters[label] = vote, i * width + j
                    if votes[label] > most:
                        most, cells[y - top, x] = votes[label], voters[label]
            for i in near_rows:
                for j in near_columns:
                    votes[labels[i, j]] = strongest[labels[i, j]] = 0
