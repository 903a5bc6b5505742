"""Maps that give each pixel a region number, or -1 for none."""

import numpy as np

from grabcat.clustering.merges import root_of
from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.runtime.kernels import kernel


def connected_pieces(labels: Ints) -> Ints:
    """Number the 4-connected pieces of equal labels from 0 in reading order, by union-find."""
    pieces = np.empty(labels.shape, np.int32)
    _number_pieces(np.ascontiguousarray(labels, np.int32), np.arange(labels.size), pieces.ravel())
    return pieces


@kernel
def _number_pieces(labels: Ints, parents: Ints, pieces: Ints) -> None:
    height, width = labels.shape
    for y in range(height):
        for x in range(width):
            here = y * width + x
            joins_left = x > 0 and labels[y, x - 1] == labels[y, x]
            if joins_left:
                parents[here] = parents[here - 1]
            joined_already = joins_left and y > 0 and labels[y - 1, x - 1] == labels[y, x]
            if y > 0 and labels[y - 1, x] == labels[y, x] and not joined_already:
                one, other = root_of(parents, here), root_of(parents, here - width)
                parents[max(one, other)] = min(one, other)
    count = 0
    for here, label in enumerate(labels.ravel()):
        if label < 0:
            pieces[here] = -1
        elif parents[here] == here:
            pieces[here] = count
            count += 1
        else:
            pieces[here] = pieces[parents[here]]


def touching_pairs(regions: Ints) -> tuple[Ints, Ints]:
    """Return the (m, 2) pairs of touching regions, lower number first, and their border lengths."""
    codes = []
    for one, other in ((regions[:, :-1], regions[:, 1:]), (regions[:-1], regions[1:])):
        differ = np.nonzero(one != other)
        lower, higher = (
            np.minimum(one[differ], other[differ]),
            np.maximum(one[differ], other[differ]),
        )
        codes.append((lower.astype(np.int64) << 32 | higher)[lower >= 0])
    distinct, lengths = np.unique(np.concatenate(codes), return_counts=True)
    return np.stack([distinct >> 32, distinct & 0xFFFFFFFF], axis=1), lengths


def region_means(values: Array, regions: Ints, count: int) -> tuple[Floats, Ints]:
    """The (count, c) means of (h, w, c) `values` in each region, and the regions' areas."""
    sums, areas = np.zeros((count, values.shape[-1])), np.zeros(count, np.int64)
    _add_up(values.reshape(regions.size, -1), regions.ravel(), sums, areas)
    return sums / np.maximum(areas, 1)[:, None], areas


@kernel
def _add_up(values: Array, regions: Ints, sums: Floats, areas: Ints) -> None:
    for index in range(len(regions)):
        region = regions[index]
        if region >= 0:
            areas[region] += 1
            for channel in range(values.shape[1]):
                sums[region, channel] += values[index, channel]


def look_up(table: Array, regions: Ints, outside: int = -1) -> Array:
    """`table[regions]`, with `outside` where the region is -1."""
    extra = np.full((1, *table.shape[1:]), outside, table.dtype)
    return np.concatenate([table, extra]).take(regions, axis=0)
