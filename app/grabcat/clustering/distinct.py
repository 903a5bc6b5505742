"""Replacing repeated points by one weighted point each."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from grabcat.runtime.arrays import Array, Floats, Ints, Pixels
from grabcat.runtime.kernels import kernel
from grabcat.runtime.parallel import parallel_map, spans


class Distinct(NamedTuple):
    points: Floats  # (m, d)
    weights: Floats  # (m,) how often each occurred
    inverse: Ints  # (n,) for each original point, its row in `points`


def distinct_points(points: Array) -> Distinct:
    """The distinct rows of any (n, d) array, in order of first appearance."""
    # Adding 0.0 turns -0.0 into 0.0, so that equal values have equal bits.
    values = np.add(points, 0.0, dtype=np.float64)
    table = np.full(1 << (2 * len(values)).bit_length(), -1, np.int32)
    inverse = np.empty(len(values), np.int32)
    firsts = np.empty(len(values), np.int32)
    count = _number_rows(values.view(np.uint64), table, inverse, firsts)
    return Distinct(values[firsts[:count]], np.bincount(inverse).astype(np.float64), inverse)


@kernel
def _number_rows(bits: Array, table: Ints, inverse: Ints, firsts: Ints) -> int:
    """Number the distinct rows with an open-addressing hash table, and return their count."""
    count = 0
    for row in range(len(bits)):
        code = np.uint64(0)
        for axis in range(bits.shape[1]):
            word = bits[row, axis]
            code = (code ^ word ^ (word >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(32)
        slot = np.int64(code >> np.uint64(1)) & (len(table) - 1)
        while table[slot] >= 0:
            same = True
            for axis in range(bits.shape[1]):
                same &= bits[firsts[table[slot]], axis] == bits[row, axis]
            if same:
                break
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0:
            table[slot] = count
            firsts[count] = row
            count += 1
        inverse[row] = table[slot]
    return count


def distinct_colours(colours: Pixels) -> Distinct:
    """Find the distinct rows of an (n, 3) uint8 array, several times faster than `distinct_points`.

    A bit set has one bit for each of the 2^24 colours. A colour's row in the result is the number
    of set bits before its own.
    """
    halves = spans(len(colours), 200_000, most_spans=2)
    inverse = np.empty(len(colours), np.uint32)
    seen = parallel_map(lambda span: _mark(colours[slice(*span)], inverse[slice(*span)]), halves)
    present = reduce(np.bitwise_or, seen)
    before = np.empty(len(present), np.uint32)
    points = _list_colours(present, before)
    counts = parallel_map(
        lambda span: _rank(inverse[slice(*span)], present, before, len(points)), halves
    )
    return Distinct(points, np.sum(counts, axis=0, dtype=np.float64), inverse)


@kernel
def _mark(colours: Pixels, codes: Array) -> Array:
    present = np.zeros(1 << 18, np.uint64)
    for row in range(len(colours)):
        code = np.uint32(colours[row, 0] << 16 | colours[row, 1] << 8 | colours[row, 2])
        codes[row] = code
        present[code >> np.uint32(6)] |= np.uint64(1) << np.uint64(code & 63)
    return present


@kernel
def _bit_count(word: np.uint64) -> np.uint64:
    # The compiler turns this loop into one instruction.
    count = np.uint64(0)
    while word:
        word &= word - np.uint64(1)
        count += np.uint64(1)
    return count


@kernel
def _list_colours(present: Array, before: Array) -> Floats:
    """Return the colours in order. Fill `before` with the count of colours before each word."""
    count = np.uint64(0)
    for index in range(len(present)):
        count += _bit_count(present[index])
    points, row = np.empty((np.int64(count), 3)), 0
    for index in range(len(present)):
        word = present[index]
        if word:
            before[index] = row
        while word:
            rest = word & (word - np.uint64(1))
            code = index * 64 + np.int64(_bit_count((word ^ rest) - np.uint64(1)))
            points[row, 0], points[row, 1], points[row, 2] = code >> 16, code >> 8 & 255, code & 255
            row += 1
            word = rest
    return points


@kernel
def _rank(codes: Array, present: Array, before: Array, colours: int) -> Ints:
    """Replace each colour code by its row number, and return how often each colour occurs."""
    counts = np.zeros(colours, np.int32)
    for index in range(len(codes)):
        word = codes[index] >> np.uint32(6)
        lower = (np.uint64(1) << np.uint64(codes[index] & 63)) - np.uint64(1)
        row = before[word] + _bit_count(present[word] & lower)
        codes[index] = row
        counts[row] += 1
    return counts
