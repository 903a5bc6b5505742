"""Blurring, and weighted local means that are computed at a quarter of the size."""

import cv2
import numpy as np

from grabcat.imaging.pixels import Size
from grabcat.runtime.arrays import Array, Floats

_STEP = 4


def blur(values: Array, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(values, (0, 0), sigma))


def stretch(values: Array, size: Size) -> Floats:
    return np.asarray(cv2.resize(values, size, interpolation=cv2.INTER_LINEAR))


def local_mean(values: Floats, weights: Floats, sigma: float) -> Floats:
    """Return the weighted mean of (h, w, c) `values` within about `sigma` pixels, for c ≤ 4.

    The result has a quarter of the width and height. Where all the nearby weights are 0, the mean
    comes from farther away.
    """

    def gather(plane: Array) -> Floats:
        coarse = Size(-(-plane.shape[1] // _STEP), -(-plane.shape[0] // _STEP))
        small = cv2.resize(plane, coarse, interpolation=cv2.INTER_AREA).reshape(*coarse.shape, -1)
        near, far = (
            blur(small, reach / _STEP).reshape(small.shape) for reach in (sigma, 3 * sigma)
        )
        return np.asarray(near + 0.02 * far + 1e-4 * small.mean(axis=(0, 1)))

    return gather(values * weights[..., None]) / (gather(weights) + np.float32(1e-12))
