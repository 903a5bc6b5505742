"""Choosing, for each full-size pixel, which of the nine nearest grid cells gives it its label.

This is joint bilateral upsampling (Kopf et al., 2007) of labels. Each cell votes for its label. Its
vote is stronger if it is near the pixel and similar in colour. The pixel takes the cell with the
strongest vote for the winning label. All the pixels under one cell have the same voters, so their
votes can be counted together with SIMD.
"""

import numpy as np

from grabcat.runtime.arrays import Floats, Ints, Mask, Pixels
from grabcat.runtime.kernels import kernel

# A cell's vote falls to a quarter at this squared RGB difference from the pixel.
_COLOUR_SPREAD = np.float32(20**2)
_REACH = np.float32(1.6)  # in cells
_LANES = 64  # the number of pixels whose votes are counted together
# Offsets of the rows in the `lanes` array. With constant offsets the compiler can see that the rows
# do not overlap, which it must know to use SIMD.
_RED, _GREEN, _BLUE, _DOWN, _ACROSS, _TOTAL, _STRONGEST, _VOTER, _MOST, _WINNER, _END = range(
    0, 11 * _LANES, _LANES
)


def chosen_cells(
    labels: Ints,
    colours: Pixels,
    strengths: Floats,
    contested: Mask,
    guide: Pixels,
    tops: Ints,
    lefts: Ints,
    band: slice,
) -> Ints:
    """Return the flat index of the cell that is chosen for each pixel in this band of `guide`.

    `tops` and `lefts` are the `block_starts` of the cells' rows and columns.
    """
    cells = np.empty(guide[band].shape[:2], np.int32)
    _choose(labels, colours, strengths, contested, guide, tops, lefts, band.start, cells)
    return cells


@kernel
def _choose(
    labels: Ints,
    colours: Pixels,
    strengths: Floats,
    contested: Mask,
    guide: Pixels,
    tops: Ints,
    lefts: Ints,
    first: int,
    cells: Ints,
) -> None:
    height, width = labels.shape
    down, across = height / guide.shape[0], width / guide.shape[1]
    lanes, places = np.zeros(_END, np.float32), np.empty(_LANES, np.uint32)
    voters, flat = np.empty((10, 3), np.int32), cells.reshape(-1)
    for row in range(height):
        top, bottom = max(tops[row], first), min(tops[row + 1], first + len(cells))
        for column in range(width if top < bottom else 0):
            left, right = lefts[column], lefts[column + 1]
            if not contested[row, column]:
                for y in range(top, bottom):
                    for x in range(left, right):
                        cells[np.uint32(y - first), np.uint32(x)] = row * width + column
                continue
            count, filled = _list_voters(labels, row, column, voters), 0
            for y in range(top, bottom):
                for x in range(left, right):
                    for channel in range(3):
                        value = guide[np.uint32(y), np.uint32(x), channel]
                        lanes[np.uint32(channel * _LANES + filled)] = value
                    lanes[np.uint32(_DOWN + filled)] = (y + 0.5) * down - 0.5 - row
                    lanes[np.uint32(_ACROSS + filled)] = (x + 0.5) * across - 0.5 - column
                    places[np.uint32(filled)] = (y - first) * cells.shape[1] + x
                    filled += 1
                    if filled == _LANES or (y + 1 == bottom and x + 1 == right):
                        _count(voters, count, colours, strengths, row, column, lanes, filled)
                        for lane in range(filled):
                            winner = np.uint32(lanes[_WINNER + lane])
                            flat[places[lane]] = voters[winner, 1] * width + voters[winner, 2]
                        filled = 0


@kernel
def _list_voters(labels: Ints, row: int, column: int, voters: Ints) -> int:
    """Fill `voters` with each cell's (label, row, column), sorted by label. Return their count."""
    count = 0
    for i in range(max(row - 1, 0), min(row + 2, labels.shape[0])):
        for j in range(max(column - 1, 0), min(column + 2, labels.shape[1])):
            if labels[i, j] < 0:
                continue
            place = count
            while place and voters[place - 1, 0] > labels[i, j]:
                for part in range(3):
                    voters[place, part] = voters[place - 1, part]
                place -= 1
            voters[place, 0], voters[place, 1], voters[place, 2] = labels[i, j], i, j
            count += 1
    voters[count, 1], voters[count, 2] = row, column  # the cell itself is used if no cell votes
    return count


@kernel
def _count(
    voters: Ints,
    count: int,
    colours: Pixels,
    strengths: Floats,
    row: int,
    column: int,
    lanes: Floats,
    filled: int,
) -> None:
    for lane in range(_LANES):
        lanes[_MOST + lane], lanes[_WINNER + lane] = 0, count
    for index in range(count):
        label, i, j = voters[index, 0], voters[index, 1], voters[index, 2]
        carried = np.float32(index > 0 and voters[index - 1, 0] == label)
        red, green = np.float32(colours[i, j, 0]), np.float32(colours[i, j, 1])
        blue, number = np.float32(colours[i, j, 2]), np.float32(index)
        down, across, strength = np.float32(i - row), np.float32(j - column), strengths[i, j]
        for lane in range((filled + 15) // 16 * 16):
            r, g = lanes[_RED + lane] - red, lanes[_GREEN + lane] - green
            b = lanes[_BLUE + lane] - blue
            unlike = _COLOUR_SPREAD + r * r + g * g + b * b
            near = (_REACH - abs(lanes[_DOWN + lane] - down)) * (
                _REACH - abs(lanes[_ACROSS + lane] - across)
            )
            vote = strength * near / (unlike * unlike)
            total = lanes[_TOTAL + lane] * carried + vote
            strongest, most = lanes[_STRONGEST + lane] * carried, lanes[_MOST + lane]
            voter, winner = lanes[_VOTER + lane], lanes[_WINNER + lane]
            voter = number if vote > strongest else voter
            lanes[_TOTAL + lane], lanes[_VOTER + lane] = total, voter
            lanes[_STRONGEST + lane] = vote if vote > strongest else strongest
            lanes[_WINNER + lane] = voter if total > most else winner
            lanes[_MOST + lane] = total if total > most else most
