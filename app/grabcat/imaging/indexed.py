"""Pictures that hold a palette and one index for each pixel."""

import io
import math
from typing import Any, Literal, NamedTuple

import cv2
import numpy as np
from PIL import Image

from grabcat.imaging.headers import Dpi
from grabcat.imaging.pixels import Size, in_bands
from grabcat.imaging.png import srgb_chunk
from grabcat.imaging.write import Encoded
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import InputError

IndexedFormat = Literal["png", "gif"]

_LONGEST_GIF_SIDE = 65_535
_MOST_ALPHA_LEVELS = 15
_PNG_LEVEL = 4  # the default of 6 takes twice as long and saves only 5%


class Indexed(NamedTuple):
    indices: Pixels  # (h, w)
    palette: Pixels  # (k, 3)
    alpha: Pixels | None = None  # (h, w); with it, k is at most 255

    def encode(self, format_name: IndexedFormat, dpi: Dpi | None = None) -> Encoded:
        """Encode with the palette in its own order. GIF pads it with black to a power of two."""
        if format_name == "gif" and max(self.indices.shape) > _LONGEST_GIF_SIDE:
            raise InputError(f"GIF holds at most {_LONGEST_GIF_SIDE:,} pixels a side. Use PNG.")
        indices, palette = self.indices, self.palette
        options: dict[str, Any] = {}
        if self.alpha is not None:
            most_levels = (
                1 if format_name == "gif" else min(255 // len(palette), _MOST_ALPHA_LEVELS)
            )
            indices, palette, opacities = self._with_transparency(self.alpha, most_levels)
            options["transparency"] = (
                len(palette) - 1 if format_name == "gif" else opacities.tobytes()
            )
        image, file = Image.fromarray(indices), io.BytesIO()
        image.putpalette(palette.tobytes())
        options |= {"compress_level": _PNG_LEVEL, "pnginfo": srgb_chunk(), "dpi": dpi}
        image.save(file, format_name, optimize=False, interlace=False, **options)
        return Encoded(file.getvalue(), f"image/{format_name}")

    def psnr(self, original: Pixels) -> float:
        """Return the visible pixels' peak signal-to-noise ratio in dB, or infinity if exact."""
        errors: list[float] = []

        def measure(rows: slice) -> None:
            shown = self.palette.take(self.indices[rows], axis=0)
            visible = None if self.alpha is None else self.alpha[rows]
            errors.append(cv2.norm(original[rows], shown, cv2.NORM_L2SQR, visible))

        in_bands(Size.of(original), measure)
        values = original.size if self.alpha is None else 3 * np.count_nonzero(self.alpha)
        return (
            10 * math.log10(255**2 * values / error) if (error := math.fsum(errors)) else math.inf
        )

    def _with_transparency(self, alpha: Pixels, levels: int) -> tuple[Pixels, Pixels, Pixels]:
        """Return indices, a palette and its opacities, with alpha stored in the palette.

        The palette is repeated for each level of opacity, and ends with one fully transparent
        entry.
        """
        count, is_soft = len(self.palette), ((alpha > 0) & (alpha < 255)).any()
        levels = levels if is_soft else 1
        steps_down = np.rint((255 - np.arange(256)) * levels / 255).astype(np.uint8).take(alpha)
        indices = np.where(steps_down == levels, 0, self.indices) + steps_down * np.uint8(count)
        opacities = np.rint(np.linspace(255, 0, levels + 1)).astype(np.uint8).repeat(count)
        palette = np.vstack([*[self.palette] * levels, np.zeros((1, 3), np.uint8)])
        return indices, palette, opacities[: len(palette)]
