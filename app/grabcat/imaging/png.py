"""A full-colour PNG writer. It is about six times as fast as Pillow, with files a tenth larger.

Pillow tries every filter on every row and offers no way to choose one.
"""

import io
import struct

import numpy as np
from isal import isal_zlib
from PIL.PngImagePlugin import PngInfo, putchunk

from grabcat.imaging.headers import Dpi
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.cancel import check_cancelled

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_RGB, _RGBA = 2, 6
_UP = 2  # the PNG filter that stores each byte minus the byte above it
_BAND_BYTES = 2**19
_SRGB = b"sRGB", b"\0"
_INCH, _METRES = 0.0254, 1


def srgb_chunk() -> PngInfo:
    """Return the chunk that marks a PNG as sRGB, for the PNGs that Pillow writes."""
    chunks = PngInfo()
    chunks.add(*_SRGB)
    return chunks


def colour_png(pixels: Pixels, dpi: Dpi | None = None) -> bytes:
    file, packer = io.BytesIO(), isal_zlib.compressobj(1)
    kind = _RGBA if has_alpha(pixels) else _RGB
    file.write(_SIGNATURE)
    putchunk(file, b"IHDR", struct.pack(">2I5B", *Size.of(pixels), 8, kind, 0, 0, 0))
    putchunk(file, *_SRGB)
    if dpi:
        putchunk(file, b"pHYs", struct.pack(">2IB", *(round(one / _INCH) for one in dpi), _METRES))
    step = _BAND_BYTES // pixels[0].size + 1
    for top in range(0, len(pixels), step):
        check_cancelled()
        rows = pixels[top : top + step].reshape(-1, pixels[0].size)
        lines = np.empty((len(rows), 1 + rows.shape[1]), np.uint8)
        lines[:, 0], lines[0, 1:] = _UP, rows[0] - (pixels[top - 1].ravel() if top else 0)
        np.subtract(rows[1:], rows[:-1], out=lines[1:, 1:])
        putchunk(file, b"IDAT", packer.compress(lines.data))
    putchunk(file, b"IDAT", packer.flush())
    putchunk(file, b"IEND")
    return file.getvalue()
