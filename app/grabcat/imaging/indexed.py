"""Pictures that hold a palette and one index for each pixel."""

import io
import math
from typing import Literal, NamedTuple

import cv2
from PIL import Image

from grabcat.imaging.pixels import Size, in_bands
from grabcat.imaging.write import Encoded
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import InputError

IndexedFormat = Literal["png", "gif"]

_LONGEST_GIF_SIDE = 65_535
_PNG_LEVEL = 4  # the usual 6 takes twice as long, to save a twentieth


class Indexed(NamedTuple):
    indices: Pixels  # (h, w)
    palette: Pixels  # (k, 3)

    def encode(self, format_name: IndexedFormat) -> Encoded:
        """The palette keeps its order. GIF pads it with black to a power of two."""
        if format_name == "gif" and max(self.indices.shape) > _LONGEST_GIF_SIDE:
            raise InputError(f"GIF holds at most {_LONGEST_GIF_SIDE:,} pixels a side. Use PNG.")
        image, file = Image.fromarray(self.indices), io.BytesIO()
        image.putpalette(self.palette.tobytes())
        image.save(file, format_name, optimize=False, interlace=False, compress_level=_PNG_LEVEL)
        return Encoded(file.getvalue(), f"image/{format_name}")

    def psnr(self, original: Pixels) -> float:
        """The peak signal-to-noise ratio in decibels; infinite if nothing was lost."""
        errors: list[float] = []

        def measure(rows: slice) -> None:
            shown = self.palette.take(self.indices[rows], axis=0)
            errors.append(cv2.norm(original[rows], shown, cv2.NORM_L2SQR))

        in_bands(Size.of(original), measure)
        mean = math.fsum(errors) / original.size
        return 10 * math.log10(255**2 / mean) if mean else math.inf
