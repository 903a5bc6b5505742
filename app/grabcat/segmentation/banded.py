"""Solving a symmetric positive definite band system by Cholesky's method.

LAPACK can do this, but its threads compete with ours: two photos at once took five times as long.
Row j of `band` holds column j of the matrix, from the diagonal down.
"""

import numpy as np

from grabcat.runtime.arrays import Floats
from grabcat.runtime.kernels import kernel


@kernel
def factor_in_place(band: Floats) -> None:
    count, width = band.shape
    for j in range(count):
        column = band[j]
        root = np.sqrt(column[0])
        length = width
        while column[length - 1] == 0:
            length -= 1
        for i in range(length):
            column[i] /= root
        for i in range(1, length):
            later, rest, scale = band[j + i], column[i:length], column[i]
            for step in range(len(rest)):
                later[step] -= scale * rest[step]


@kernel
def solve_in_place(factor: Floats, values: Floats) -> None:
    """Each row of `values` is one right-hand side."""
    count, width = factor.shape
    for row in range(len(values)):
        x = values[row]
        for j in range(count):
            x[j] /= factor[j, 0]
            below, column, known = x[j + 1 : j + width], factor[j, 1:], x[j]
            for i in range(len(below)):
                below[i] -= known * column[i]
    # Summing in a fixed order gives identical results on every machine. The loop over rows is
    # inside, so that the processor can work on several of these sums at once.
    for j in range(count - 1, -1, -1):
        for row in range(len(values)):
            below, column, total = values[row, j + 1 : j + width], factor[j, 1:], 0.0
            for i in range(len(below)):
                total += below[i] * column[i]
            values[row, j] = (values[row, j] - total) / factor[j, 0]
