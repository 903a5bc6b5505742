"""Upsampling labels from the small grid to a larger picture."""

import cv2
import numpy as np

from grabcat.imaging.pixels import Size, has_alpha, in_bands
from grabcat.imaging.resize import block_starts, nearest_indices
from grabcat.runtime.arrays import Array, Floats, Ints, Mask, Pixels
from grabcat.runtime.kernels import kernel
from grabcat.segmentation.voting import chosen_cells


def enlarge(
    values: Array,
    labels: Ints,
    colours: Pixels,
    guide: Pixels,
    along_edges: bool,
    outside: int,
    strengths: Floats | None = None,
) -> Array:
    """Give each pixel of `guide` the value of one grid cell, or `outside` if it is transparent.

    `values`, `labels` and `colours` have one entry for each cell. Normally a pixel takes the cell
    under it. With `along_edges`, the nearby cells vote for their labels, and the pixel takes a cell
    with the winning label. A vote is stronger if the cell is near the pixel and similar in colour,
    and it is multiplied by the cell's entry in `strengths`.
    """
    size, grid = Size.of(guide), Size.of(labels)
    rows, columns = (
        nearest_indices(grid.height, size.height),
        nearest_indices(grid.width, size.width),
    )
    tops, lefts = map(block_starts, grid.shape, size.shape)
    contested = _contested(labels) if along_edges and size.pixels > grid.pixels else None
    weights = np.ones(grid.shape, np.float32) if strengths is None else strengths
    enlarged = np.empty(size.shape, values.dtype)

    def enlarge_band(band: slice) -> None:
        if contested is None:
            first, last = rows[band.start], rows[band.stop - 1]
            wide = values[first : last + 1].take(columns, axis=1)
            wide.take(rows[band] - first, axis=0, out=enlarged[band], mode="clip")
        else:
            cells = chosen_cells(labels, colours, weights, contested, guide, tops, lefts, band)
            _take(values.ravel(), cells.ravel(), enlarged[band].ravel())
        if has_alpha(guide):
            enlarged[band][guide[band, :, 3] == 0] = outside

    in_bands(size, enlarge_band)
    return enlarged


def _contested(labels: Ints) -> Mask:
    """Mark the cells that need a vote, which are those next to a different label.

    If all the cells of a label are marked, one is unmarked, so that the label cannot disappear.
    """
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
def _take(values: Array, cells: Ints, out: Array) -> None:
    for index in range(len(cells)):
        out[index] = values[np.uint32(cells[index])]
