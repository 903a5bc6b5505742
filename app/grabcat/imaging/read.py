"""Reading image files in the common formats, with clear errors for those that are damaged."""

import io
import os
import re
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple, TypeGuard

import cv2
import numpy as np
import pillow_heif
from numpy.typing import ArrayLike
from PIL import Image, ImageFile

from grabcat.imaging.headers import (
    DECODING_ERRORS,
    ON_ITS_SIDE,
    Dpi,
    declared_space,
    dpi_of,
    orientation_of,
)
from grabcat.imaging.pixels import Size
from grabcat.imaging.srgb import to_srgb
from grabcat.runtime.arrays import Array, Pixels
from grabcat.runtime.errors import ImageError, InputError, TooLargeError

MOST_BYTES = 128 * 2**20
MOST_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "TIFF", "BMP")
FORMAT_NAMES = "JPEG, PNG, WebP, HEIC, AVIF, GIF, TIFF or BMP"
TOO_MANY_BYTES = f"The file is over the limit of {MOST_BYTES // 2**20} MB. Save a smaller copy."


_ENDINGS: dict[str | None, bytes] = {"JPEG": b"\xff\xd9", "PNG": b"IEND\xaeB`\x82"}
_DATA_STARTS: dict[str | None, bytes] = {"JPEG": b"\xff\xda", "PNG": b"IDAT"}
_PADDING_BYTES = 256

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow's own limit would warn about photos that are within ours.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS)


Source = str | os.PathLike[str] | IO[bytes]
Picturelike = ArrayLike | Source | Image.Image


class Decoded(NamedTuple):
    pixels: Pixels
    notices: list[str]  # what the user should know about how the file was read
    dpi: Dpi | None


def read_image(path: Source) -> Pixels:
    """Read a picture upright and in sRGB: uint8 (h, w, 3), or (h, w, 4) if it has transparency."""
    return decode(opened(path)).pixels


@cache
def image_suffixes() -> set[str]:
    names = (*FORMATS, "MPO")  # MPO files are opened by the JPEG reader
    return {suffix for suffix, name in Image.registered_extensions().items() if name in names}


def read_own_file(file: IO[bytes]) -> Pixels:
    """Read a PNG that GrabCat wrote. The size limits for uploads do not apply to it."""
    try:
        with Image.open(file, formats=["PNG"]) as image:
            image.load()
            return to_srgb(image)[0]
    except DECODING_ERRORS as error:
        raise _damaged("PNG") from error


def opened(source: Source) -> IO[bytes]:
    """Read a path or a file into memory, so that it can be read twice even if it is a pipe."""
    try:
        if not isinstance(source, str | os.PathLike):
            if source.seekable():
                source.seek(0)
            return io.BytesIO(source.read(MOST_BYTES + 1))
        with Path(source).open("rb") as file:
            if os.fstat(file.fileno()).st_size > MOST_BYTES:
                raise TooLargeError(TOO_MANY_BYTES)
            return opened(file)
    except OSError as error:
        raise ImageError(f"Cannot open {source}: {error.strerror}.") from error
    except (TypeError, ValueError) as error:
        raise ImageError('Give a path, or a file that is open in the mode "rb".') from error


def decode(file: IO[bytes], stored: bool = False) -> Decoded:
    """Decode a file. A `stored` file was accepted earlier, so its ending is not checked again."""
    image = open_image(file)
    if not stored and (
        _ends_inside_a_box(file) if image.format == "HEIF" else _ends_in_padding(file, image.format)
    ):
        raise _damaged(image.format)
    return _decode_image(image)


def checked_picture(image: Picturelike, name: str = "image") -> Pixels:
    """Convert a path, file, PIL image or array to pixels. A grey array becomes RGB."""
    if isinstance(image, Image.Image):
        return _decode_image(image).pixels
    if is_source(image):
        return read_image(image)
    array = np.asarray(image)
    if array.dtype.kind == "f" and array.size and array.min() >= 0 and array.max() <= 1:
        array = np.rint(array * np.float32(255)).astype(np.uint8)
    if array.ndim == 2:
        array = np.dstack([array] * 3)
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] not in (3, 4) or not array.size:
        raise InputError(
            f"The {name} must be a path, an open file, a PIL image, or an (h, w, 3) or (h, w, 4) "
            f"array of uint8 or of floats from 0 to 1, not {array.dtype} of shape {array.shape}."
        )
    return np.ascontiguousarray(array)


def is_source(value: object) -> TypeGuard[Source]:
    return isinstance(value, str | os.PathLike) or hasattr(value, "read")


def _decode_image(image: Image.Image) -> Decoded:
    try:
        notices, space = _frame_notices(image), declared_space(image)
        tiffs_dpi = dpi_of(image) if image.format == "TIFF" else None
        _rescale_colour_key(image)
        image.load()
        pixels, colour_notices = to_srgb(image, space)
    except DECODING_ERRORS as error:
        raise _damaged(image.format) from error
    return Decoded(
        upright(pixels, orientation_of(image)), notices + colour_notices, tiffs_dpi or dpi_of(image)
    )


def open_image(file: IO[bytes]) -> ImageFile.ImageFile:
    """Read only the header. Raise an error if the file is not a picture or is over the limits."""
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
    except DECODING_ERRORS as error:
        if claimed := _claimed_format(file):
            raise _unopened(claimed, file) from error
        raise ImageError(f"The file is not an image in {FORMAT_NAMES} format.") from error
    if Size(*image.size).pixels > MOST_PIXELS:
        raise TooLargeError(f"The picture is {Size(*image.size)}, over {limit}")
    return image


def pixel_count(file: IO[bytes]) -> int:
    """Read the pixel count from the header, so that memory can be reserved before decoding."""
    return Size(*open_image(file).size).pixels


def upright_size(image: Image.Image) -> Size:
    """The size that `decode` would give, from the header alone."""
    size = Size(*image.size)
    # Pillow rotates a TIFF itself, and already reports the rotated size.
    on_its_side = image.format != "TIFF" and orientation_of(image) in ON_ITS_SIDE
    return Size(*size.shape) if on_its_side else size


def check_whole(content: bytes) -> None:
    """Raise an error if the file is cut short. It is decoded only if it lacks its end marker."""
    if not content.endswith(_ENDINGS.get(open_image(io.BytesIO(content)).format, ())):
        decode(io.BytesIO(content))


def _unopened(format_name: str, file: IO[bytes]) -> ImageError:
    """Return the right error: `Image.open` does not say if a file is damaged or unsupported."""
    file.seek(0)
    try:
        Image.OPEN[format_name][0](file, "")
    except DECODING_ERRORS as error:
        if re.search("unknown (pixel|data)|unsupported|cannot handle", str(error), re.IGNORECASE):
            return ImageError(
                f"This kind of {format_name} cannot be read: its samples are of an unusual type or "
                "depth, such as floating-point colour. Save it as an 8-bit or 16-bit RGB picture."
            )
    return _damaged(format_name)


def _ends_in_padding(file: IO[bytes], format_name: str | None) -> bool:
    """Detect an unfinished download that was padded with zeros, which would still decode."""
    file.seek(max(file.seek(0, os.SEEK_END) - _PADDING_BYTES, 0))
    if format_name not in _ENDINGS or any(file.read()):
        return False
    file.seek(0)
    content = file.read()
    return content.rfind(_ENDINGS[format_name]) < content.rfind(_DATA_STARTS[format_name])


def _ends_inside_a_box(file: IO[bytes]) -> bool:
    """Detect a HEIF file that is cut short. libheif would fill in the rest without an error."""
    length, start = file.seek(0, os.SEEK_END), 0
    while start + 8 <= length:
        file.seek(start)
        head = file.read(16)
        size = int.from_bytes(head[:4])
        size = int.from_bytes(head[8:]) if size == 1 else size
        if head[4:8] in (b"mdat", b"meta") and start + size > length:
            return True
        start += size if size >= 8 else length  # 0 means the rest of the file
    return False


def _claimed_format(file: IO[bytes]) -> str | None:
    file.seek(0)
    start = file.read(16)
    Image.init()
    return next((name for name in FORMATS if (test := Image.OPEN[name][1]) and test(start)), None)


def _damaged(format_name: str | None) -> ImageError:
    name = {"MPO": "JPEG", "WEBP": "WebP", "HEIF": "HEIC"}.get(format_name or "", format_name)
    return ImageError(f"The {name} file is cut short or damaged. Save or download it again.")


def _frame_notices(image: Image.Image) -> list[str]:
    # A phone JPEG's second frame is a depth map or a gain map, so it needs no notice.
    if image.format == "MPO" or not getattr(image, "is_animated", False):
        return []
    if image.format == "TIFF":
        return ["This file has several pages. The first page is used."]
    return ["This file has several frames. The first frame is used."]


def _rescale_colour_key(image: Image.Image) -> None:
    """Scale a PNG's transparent colour to 8 bits. Pillow scales the samples, but not this value."""
    tiles = getattr(image, "tile", None)  # empty once the image is loaded
    if image.format != "PNG" or "transparency" not in image.info or not tiles:
        return
    key, packing = image.info["transparency"], tiles[0].args
    if packing == "RGB;16B":
        image.info["transparency"] = tuple(value >> 8 for value in key)
    elif packing in ("L;2", "L;4"):
        image.info["transparency"] = key * (85 if packing == "L;2" else 17)


def upright(pixels: Array, orientation: object) -> Pixels:
    if orientation in ON_ITS_SIDE:
        pixels = cv2.transpose(pixels)
    flips: dict[object, int] = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}
    if orientation in flips:
        cv2.flip(pixels, flips[orientation], dst=pixels)
    return pixels
