"""Changing the size of pictures and of label maps."""

from typing import cast

import cv2
import numpy as np
from PIL import Image

from grabcat.imaging.pixels import Size, has_alpha, in_bands
from grabcat.runtime.arrays import Array, Ints, Pixels


def resize_bicubic(pixels: Pixels, size: Size) -> Pixels:
    """Pillow's antialiased bicubic resize, as the course defines it, on all cores."""
    if Size.of(pixels) == size:
        return pixels
    # Pillow resizes across and then down, so doing the first pass in bands changes nothing.
    narrow = np.empty((len(pixels), size.width, pixels.shape[2]), np.uint8)

    def resize_band(rows: slice) -> None:
        band = Image.fromarray(pixels[rows])
        narrow[rows] = np.asarray(band.resize((size.width, band.height), Image.Resampling.BICUBIC))

    in_bands(Size.of(pixels), resize_band)
    return np.array(Image.fromarray(narrow).resize(size, Image.Resampling.BICUBIC))


def resize_smoothly(pixels: Pixels, size: Size) -> Pixels:
    """Resize for display, faster than `resize_bicubic`."""
    if has_alpha(pixels) or Size.of(pixels) == size:
        return resize_bicubic(pixels, size)  # it weights colours by their alpha
    while pixels.shape[1] >= 2 * size.width and pixels.shape[0] >= 2 * size.height:
        # OpenCV halves far faster than it shrinks by any other factor.
        half = Size(pixels.shape[1] // 2, pixels.shape[0] // 2)
        even = pixels[: 2 * half.height, : 2 * half.width]
        pixels = cast(Pixels, cv2.resize(even, half, interpolation=cv2.INTER_AREA))
    # The remaining factor is less than 2, so interpolation causes little aliasing.
    method = cv2.INTER_LINEAR if size.width < pixels.shape[1] else cv2.INTER_CUBIC
    return cast(Pixels, cv2.resize(pixels, size, interpolation=method))


def nearest_indices(source: int, target: int) -> Ints:
    """For each of `target` pixels along an axis, return the source pixel under its centre."""
    return (2 * np.arange(target) + 1) * source // (2 * target)


def block_starts(source: int, target: int) -> Ints:
    """Return the first target pixel of each source pixel along an axis, followed by `target`."""
    return np.searchsorted(nearest_indices(source, target), np.arange(source + 1))


def resize_nearest(values: Array, size: Size) -> Array:
    if Size.of(values) == size:
        return values
    rows = nearest_indices(values.shape[0], size.height)
    columns = nearest_indices(values.shape[1], size.width)
    if size.height > len(values):
        return values.take(columns, axis=1).take(rows, axis=0)
    return values.take(rows, axis=0).take(columns, axis=1)


def cover(pixels: Pixels, size: Size) -> Pixels:
    """Scale and crop about the centre to fill `size`, without stretching."""
    height, width = pixels.shape[:2]
    scale = max(size.width / width, size.height / height)
    kept = Size(max(1, round(size.width / scale)), max(1, round(size.height / scale)))
    top, left = (height - kept.height) // 2, (width - kept.width) // 2
    return resize_smoothly(pixels[top : top + kept.height, left : left + kept.width], size)
