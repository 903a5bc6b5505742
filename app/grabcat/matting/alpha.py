"""Giving a picture an alpha channel."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from grabcat.imaging.pixels import Size, has_alpha, in_bands
from grabcat.imaging.read import Picturelike, checked_picture, is_source
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import InputError


def checked_alpha(mask: Picturelike, shape: Sequence[int]) -> Pixels:
    if isinstance(mask, Image.Image) or is_source(mask):
        pixels = checked_picture(mask)
        mask = pixels[..., 3] if has_alpha(pixels) else pixels.max(axis=2)
    array = np.ascontiguousarray(mask)
    if array.shape != tuple(shape):
        raise InputError(f"The mask has shape {array.shape}, but the image {tuple(shape)}.")
    if array.dtype == bool:
        return np.asarray(array * np.uint8(255), np.uint8)
    if array.dtype.kind in "iuf" and array.min() >= 0:
        if array.max() <= 1:
            return np.asarray(np.rint(array * np.float32(255)), np.uint8)
        if array.dtype.kind != "f" and array.max() <= 255:
            return array.astype(np.uint8)
    raise InputError("The mask must be bool, floats from 0 to 1, or integers from 0 to 255.")


def with_alpha(pixels: Pixels, alpha: Pixels) -> Pixels:
    """Return RGBA pixels. Fully transparent ones are black, so nothing removed can be recovered."""
    rgba = np.empty((*alpha.shape, 4), np.uint8)

    def cut_band(rows: slice) -> None:
        band = cv2.cvtColor(pixels[rows], cv2.COLOR_RGB2RGBA)
        kept = np.minimum(alpha[rows], pixels[rows, :, 3]) if has_alpha(pixels) else alpha[rows]
        band[..., 3] = kept
        rgba[rows] = cv2.copyTo(band, np.ascontiguousarray(kept))

    in_bands(Size.of(alpha), cut_band)
    return rgba
