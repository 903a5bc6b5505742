"""Writing pictures. Only pixels go in, so no EXIF or GPS data can come out."""

import io
import zlib
from typing import NamedTuple

from PIL import Image

from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_smoothly
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import InputError

SUFFIXES = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_LONGEST_SIDES = {"JPEG": 65_500, "WEBP": 16_383}
_THUMBNAIL_SIDE = 480


class Encoded(NamedTuple):
    content: bytes
    media_type: str


def encode(image: Image.Image, format_name: str = "PNG") -> Encoded:
    """Encode as PNG, JPEG or WEBP. JPEG has no transparency, so it shows white there."""
    if max(image.size) > _LONGEST_SIDES.get(format_name, max(image.size)):
        raise InputError(
            f"{format_name} holds at most {_LONGEST_SIDES[format_name]:,} pixels a side. Use PNG."
        )
    file = io.BytesIO()
    if format_name == "PNG":
        # After PNG's row filters, run-length coding packs photos as well as deflate, much faster.
        image.save(file, "PNG", compress_type=zlib.Z_RLE)
    elif format_name == "JPEG":
        _on_white(image).save(file, "JPEG", quality=92, subsampling="4:4:4")
    else:
        image.save(file, format_name, quality=92, method=2)
    return Encoded(file.getvalue(), f"image/{format_name.lower()}")


def encode_for_screen(image: Image.Image) -> Encoded:
    """The quickest encoding that looks right."""
    return encode(image, "JPEG" if image.mode == "RGB" else "PNG")


def encode_thumbnail(pixels: Pixels) -> Encoded:
    small = resize_smoothly(pixels, Size.of(pixels).within(_THUMBNAIL_SIDE))
    return encode_for_screen(Image.fromarray(small))


def _on_white(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
