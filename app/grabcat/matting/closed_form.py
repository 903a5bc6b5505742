"""Closed-form matting (Levin, Lischinski and Weiss, 2008), with a prior on alpha.

Within each 3×3 window, alpha should be a linear function of colour. The matting Laplacian L
measures how far it is from that. We solve (L + W) alpha = W prior by conjugate gradients, where the
diagonal matrix W says how much the prior is trusted.

L is never built. Each window's part of L x is x minus its projection on the window's colours.
"""

import numpy as np

from grabcat.runtime.arrays import Floats, Ints, Mask
from grabcat.runtime.kernels import approximate_kernel


def solve_alpha(
    colours: Floats, prior: Floats, trust: Floats, free: Mask, noise: float, iterations: int
) -> Floats:
    """Solve for alpha where `free` is set. The other pixels keep their `prior`.

    `colours` is (h, w, 3), from 0 to 1. Colour differences of about `noise` or less are ignored.
    `trust` is the diagonal of W.
    """
    height, width = prior.shape
    alpha = np.array(prior, np.float32, order="C")
    near_free = np.zeros(free.shape, bool)
    for y, x in np.ndindex(3, 3):
        near_free[1:-1, 1:-1] |= free[y : height - 2 + y, x : width - 2 + x]
    windows, unknowns = np.flatnonzero(near_free), np.flatnonzero(free)
    offsets = (np.arange(-1, 2)[:, None] * width + np.arange(-1, 2)).ravel()
    weights = np.ascontiguousarray(trust, np.float32).ravel()
    bases, diagonal = np.empty((len(windows), 3, 9), np.float32), weights.copy()
    flat = np.ascontiguousarray(colours, np.float32).reshape(-1, 3)
    _describe_windows(flat, windows, offsets, 9 * noise**2, bases, diagonal)
    _conjugate_gradients(
        bases, windows, offsets, unknowns, weights, diagonal, iterations, alpha.ravel()
    )
    return alpha


@approximate_kernel
def _describe_windows(
    colours: Floats, windows: Ints, offsets: Ints, ridge: float, bases: Floats, diagonal: Floats
) -> None:
    """Orthonormalise each window's centred colours (Gram-Schmidt, damped by `ridge`)."""
    basis = np.empty((3, 12))
    for index in range(len(windows)):
        for channel in range(3):
            mean = 0.0
            for j in range(9):
                basis[channel, j] = colours[windows[index] + offsets[j], channel]
                mean += basis[channel, j] / 9
            for j in range(9):
                basis[channel, j] -= mean
            for j in range(3):
                basis[channel, 9 + j] = np.sqrt(ridge) * (j == channel)
            for earlier in range(channel + 1):
                overlap = 0.0
                for j in range(12):
                    overlap += basis[channel, j] * basis[earlier, j]
                share = 1 - 1 / np.sqrt(overlap) if earlier == channel else overlap
                for j in range(12):
                    basis[channel, j] -= share * basis[earlier, j]
        for j in range(9):
            explained = 1 / 9
            for channel in range(3):
                bases[index, channel, j] = basis[channel, j]
                explained += basis[channel, j] ** 2
            diagonal[windows[index] + offsets[j]] += 1 - explained


@approximate_kernel
def _add_laplacian(bases: Floats, windows: Ints, offsets: Ints, x: Floats, out: Floats) -> None:
    for index in range(len(windows)):
        mean = a = b = c = np.float32(0)
        for j in range(9):
            value = x[np.uint64(windows[index] + offsets[j])]
            mean += value / np.float32(9)
            a += value * bases[index, 0, j]
            b += value * bases[index, 1, j]
            c += value * bases[index, 2, j]
        for j in range(9):
            pixel = np.uint64(windows[index] + offsets[j])
            fitted = mean + a * bases[index, 0, j] + b * bases[index, 1, j] + c * bases[index, 2, j]
            out[pixel] += x[pixel] - fitted


@approximate_kernel
def _conjugate_gradients(
    bases: Floats,
    windows: Ints,
    offsets: Ints,
    unknowns: Ints,
    weights: Floats,
    diagonal: Floats,
    iterations: int,
    alpha: Floats,
) -> None:
    """Solve in place, starting from the prior, with a Jacobi (diagonal) preconditioner."""
    residual, direction = np.zeros(len(alpha), np.float32), np.zeros(len(alpha), np.float32)
    change = np.zeros(len(alpha), np.float32)
    _add_laplacian(bases, windows, offsets, -alpha, residual)
    previous = np.inf
    for _ in range(iterations):
        progress = curvature = 1e-20
        for pixel in unknowns:
            progress += residual[pixel] ** 2 / diagonal[pixel]
        for pixel in unknowns:
            direction[pixel] = (
                residual[pixel] / diagonal[pixel] + progress / previous * direction[pixel]
            )
            change[pixel] = weights[pixel] * direction[pixel]
        _add_laplacian(bases, windows, offsets, direction, change)
        for pixel in unknowns:
            curvature += direction[pixel] * change[pixel]
        for pixel in unknowns:
            alpha[pixel] += progress / curvature * direction[pixel]
            residual[pixel] -= progress / curvature * change[pixel]
        previous = progress
