"""Writing pictures. Only pixels and resolution are written, so no EXIF or GPS data can leak."""

import io
import re
import struct
import zlib
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageCms

from grabcat.imaging.headers import Dpi
from grabcat.imaging.pixels import Size, on_white
from grabcat.imaging.png import colour_png, srgb_chunk
from grabcat.imaging.read import decode
from grabcat.imaging.resize import resize_smoothly
from grabcat.runtime.arrays import Array, Pixels
from grabcat.runtime.errors import ImageError, InputError

SUFFIXES = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_LONGEST_SIDES = {"JPEG": 65_500, "WEBP": 16_383}
_THUMBNAIL_SIDE = 480
_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8", b"\xff\xda", b"\xff\xd9"
# FF 00, restart markers and FF FF are skipped, because they can occur inside a scan's data.
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_JPEG_METADATA = re.compile(rb"\xff[\xe0-\xef\xfe]")

Picture = Array | Image.Image  # pixels or a mask; an Image if it has a palette


class Encoded(NamedTuple):
    content: bytes
    media_type: str


def as_image(picture: Picture) -> Image.Image:
    return picture if isinstance(picture, Image.Image) else Image.fromarray(picture)


def encode(picture: Picture, format_name: str = "PNG", dpi: Dpi | None = None) -> Encoded:
    """Encode as PNG, JPEG or WEBP, marked as sRGB. JPEG shows white where it is transparent."""
    flat = not (isinstance(picture, np.ndarray) and picture.ndim == 3)  # a mask, or a palette
    if isinstance(picture, np.ndarray) and not flat:
        if format_name == "PNG":
            return Encoded(colour_png(picture, dpi), "image/png")
        picture = on_white(picture) if format_name == "JPEG" else picture
    image, file = as_image(picture), io.BytesIO()
    if max(image.size) > _LONGEST_SIDES.get(format_name, max(image.size)):
        raise InputError(
            f"{format_name} holds at most {_LONGEST_SIDES[format_name]:,} pixels a side. Use PNG."
        )
    if format_name == "PNG":  # masks and indexed pictures are mostly runs of one value
        image.save(file, "PNG", compress_type=zlib.Z_RLE, pnginfo=srgb_chunk(), dpi=dpi)
    elif format_name == "JPEG":
        image = image if image.mode == "RGB" else image.convert("RGB")
        options: dict[str, Any] = {"quality": 100 if flat else 92, "dpi": dpi or (0, 0)}
        image.save(file, "JPEG", subsampling="4:4:4", icc_profile=_srgb_profile(), **options)
    else:
        # `exact` keeps transparent pixels black.
        options = {"lossless": flat, "exact": True, "quality": 25 if flat else 92}
        image.save(file, format_name, method=2, icc_profile=_srgb_profile(), **options)
    return Encoded(file.getvalue(), f"image/{format_name.lower()}")


@cache
def _srgb_profile() -> bytes:
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # A fixed date, so that one picture always gives the same file.
    return profile[:24] + struct.pack(">6H", 2000, 1, 1, 0, 0, 0) + profile[36:]


def without_metadata(content: bytes, pixels: Pixels) -> Encoded:
    """Remove the metadata from an uploaded file, whose decoded picture is `pixels`.

    A JPEG keeps its compressed data, so it does not grow. If removing its orientation or colour
    profile would change the pixels, it becomes a PNG. So does every other format.
    """
    if content.startswith(_JPEG_START):
        bare = _bare_jpeg(content)
        with suppress(ImageError):
            if np.array_equal(decode(io.BytesIO(bare)).pixels, pixels):
                return Encoded(bare, "image/jpeg")
    return encode(pixels)


def _bare_jpeg(content: bytes) -> bytes:
    """Remove comments, application segments and any data after the picture (ITU-T T.81, B.1)."""
    kept, position, in_scan = [_JPEG_START], len(_JPEG_START), False
    while marker := _JPEG_MARKER.search(content, position):
        if in_scan:
            kept.append(content[position : marker.start()])
        if marker[0] == _JPEG_END:
            break
        position = marker.end() + int.from_bytes(content[marker.end() : marker.end() + 2])
        in_scan = marker[0] == _JPEG_SCAN
        if not _JPEG_METADATA.match(marker[0]):
            kept.append(content[marker.start() : position])
    return b"".join([*kept, _JPEG_END])


def encode_for_screen(picture: Picture) -> Encoded:
    """Encode quickly: as JPEG for opaque RGB pixels, and otherwise as PNG."""
    opaque = isinstance(picture, np.ndarray) and picture.shape[2:] == (3,)
    return encode(picture, "JPEG" if opaque else "PNG")


def encode_thumbnail(pixels: Pixels) -> Encoded:
    return encode_for_screen(resize_smoothly(pixels, Size.of(pixels).within(_THUMBNAIL_SIDE)))
