"""Reading image files as people have them."""

import os
import struct
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

import cv2
import pillow_heif
from PIL import ExifTags, Image, ImageFile

from grabcat.imaging.pixels import Size
from grabcat.imaging.srgb import to_srgb
from grabcat.runtime.arrays import Array, Pixels
from grabcat.runtime.errors import ImageError, TooLargeError

MOST_BYTES = 128 * 2**20
MOST_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "TIFF", "BMP")
FORMAT_NAMES = "JPEG, PNG, WebP, HEIC, AVIF, GIF, TIFF or BMP"
TOO_MANY_BYTES = f"The file is over the limit of {MOST_BYTES // 2**20} MB. Save a smaller copy."

_ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations
# What Pillow's decoders raise on bad data.
_DECODING_ERRORS = (
    OSError, ValueError, SyntaxError, RuntimeError, EOFError, LookupError, TypeError, struct.error
)  # fmt: skip

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow's own limit would warn about photos that are within ours.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS)


class Decoded(NamedTuple):
    pixels: Pixels
    notices: list[str]  # what the user should know about how the file was read


def read_image(path: str | os.PathLike[str]) -> Pixels:
    """Read a picture upright and in sRGB: uint8 (h, w, 3), or (h, w, 4) if it has transparency."""
    return decode_path(path).pixels


@cache
def image_suffixes() -> set[str]:
    names = (*FORMATS, "MPO")  # the JPEG reader opens those
    return {suffix for suffix, name in Image.registered_extensions().items() if name in names}


def read_own_file(file: IO[bytes]) -> Pixels:
    """A PNG that GrabCat wrote, which may be larger than an upload."""
    try:
        with Image.open(file, formats=["PNG"]) as image:
            image.load()
            return to_srgb(image)[0]
    except _DECODING_ERRORS as error:
        raise _damaged("PNG") from error


def decode_path(path: str | os.PathLike[str]) -> Decoded:
    with opened(path) as file:
        return decode(file)


def opened(path: str | os.PathLike[str]) -> IO[bytes]:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise ImageError(f"Cannot open {path}: {error.strerror}.") from error


def decode(file: IO[bytes]) -> Decoded:
    image = open_image(file)
    try:
        notices = _frame_notices(image)
        _rescale_colour_key(image)
        image.load()
        pixels, colour_notices = to_srgb(image)
    except _DECODING_ERRORS as error:
        raise _damaged(image.format) from error
    return Decoded(_upright(pixels, _orientation(image)), notices + colour_notices)


def open_image(file: IO[bytes]) -> ImageFile.ImageFile:
    """Read only the header, and refuse what is no picture or past the limits."""
    length = file.seek(0, os.SEEK_END)
    if length == 0:
        raise ImageError("The file is empty. Save or download it again.")
    if length > MOST_BYTES:
        raise TooLargeError(TOO_MANY_BYTES)
    limit = f"the limit of {MOST_PIXELS // 10**6} megapixels. Save a smaller copy."
    try:
        file.seek(0)
        image = Image.open(file, formats=FORMATS)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise TooLargeError(f"The picture is over {limit}") from error
    except _DECODING_ERRORS as error:
        if claimed := _claimed_format(file):
            raise _damaged(claimed) from error
        raise ImageError(f"The file is not an image in {FORMAT_NAMES} format.") from error
    if Size(*image.size).pixels > MOST_PIXELS:
        raise TooLargeError(f"The picture is {Size(*image.size)}, over {limit}")
    return image


def pixel_count(file: IO[bytes]) -> int:
    """From the header, for reserving memory before decoding."""
    return Size(*open_image(file).size).pixels


def upright_size(file: IO[bytes]) -> Size:
    """The size that `decode` would give, mostly from the header alone."""
    image = open_image(file)
    size = Size(*image.size)
    return Size(*size.shape) if _orientation(image) in _ON_ITS_SIDE else size


def _claimed_format(file: IO[bytes]) -> str | None:
    file.seek(0)
    start = file.read(16)
    Image.init()
    return next((name for name in FORMATS if (test := Image.OPEN[name][1]) and test(start)), None)


def _damaged(format_name: str | None) -> ImageError:
    name = {"MPO": "JPEG", "WEBP": "WebP", "HEIF": "HEIC"}.get(format_name or "", format_name)
    return ImageError(f"The {name} file is cut short or damaged. Save or download it again.")


def _frame_notices(image: Image.Image) -> list[str]:
    # A phone JPEG's second frame is a depth or gain map, not a picture that anyone misses.
    if image.format == "MPO" or not getattr(image, "is_animated", False):
        return []
    if image.format == "TIFF":
        return ["This file has several pages. The first page is used."]
    return ["This file has several frames. The first frame is used."]


def _rescale_colour_key(image: ImageFile.ImageFile) -> None:
    """Pillow scales a PNG's samples to 8 bits, but not the one value that marks transparency."""
    if image.format != "PNG" or "transparency" not in image.info:
        return
    key, packing = image.info["transparency"], image.tile[0].args
    if packing == "RGB;16B":
        image.info["transparency"] = tuple(value >> 8 for value in key)
    elif packing in ("L;2", "L;4"):
        image.info["transparency"] = key * (85 if packing == "L;2" else 17)


def _orientation(image: Image.Image) -> object:
    # Not `exif_transpose`, which also rewrites the other tags and fails on ones that cameras botch.
    try:
        return image.getexif().get(ExifTags.Base.Orientation)
    except _DECODING_ERRORS:
        return None


def _upright(pixels: Array, orientation: object) -> Pixels:
    if orientation in _ON_ITS_SIDE:
        pixels = cv2.transpose(pixels)
    flips: dict[object, int] = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}
    if orientation in flips:
        cv2.flip(pixels, flips[orientation], dst=pixels)
    return pixels
