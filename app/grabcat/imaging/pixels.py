"""What a picture is: a uint8 array of shape (h, w, 3), or (h, w, 4) with transparency."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from grabcat.runtime.arrays import Array, Pixels
from grabcat.runtime.parallel import parallel_map, spans

_PIXELS_PER_BAND = 150_000


class Size(NamedTuple):
    width: int
    height: int

    @classmethod
    def of(cls, array: Array) -> "Size":
        return cls(array.shape[1], array.shape[0])

    @property
    def pixels(self) -> int:
        return self.width * self.height

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    def within(self, side: int) -> "Size":
        """Shrink this size, keeping its shape, so that neither side is longer than `side`."""
        scale = min(1, side / max(self))
        return Size(max(1, round(self.width * scale)), max(1, round(self.height * scale)))

    def __str__(self) -> str:
        return f"{self.width} × {self.height}"


def has_alpha(pixels: Pixels) -> bool:
    return bool(pixels.shape[2] == 4)


def is_cut_out(pixels: Pixels) -> bool:
    """Whether most of the picture's border is transparent, and not just a corner or a hole."""
    if not has_alpha(pixels):
        return False
    alpha = pixels[..., 3]
    return bool(np.median(np.r_[alpha[0], alpha[-1], alpha[:, 0], alpha[:, -1]]) == 0)


def as_rgba(pixels: Pixels) -> Pixels:
    return (
        pixels
        if has_alpha(pixels)
        else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA), np.uint8)
    )


def on_white(pixels: Pixels) -> Pixels:
    """Blend the picture onto white, for palettes and JPEG, which cannot hold its transparency."""
    if not has_alpha(pixels):
        return pixels
    sheet, picture = Image.new("RGB", Size.of(pixels), "white"), Image.fromarray(pixels)
    sheet.paste(picture, mask=picture)
    return np.array(sheet)


def hex_colour(colour: Pixels | tuple[int, int, int]) -> str:
    return f"#{bytes(colour).hex()}"


def in_bands(size: Size, work: Callable[[slice], object], least_rows: int = 1) -> None:
    """Call `work` on each band of rows, in parallel. Small bands keep temporary arrays small."""
    rows = max(least_rows, _PIXELS_PER_BAND // size.width)
    parallel_map(work, [slice(*span) for span in spans(size.height, rows, size.height)])
