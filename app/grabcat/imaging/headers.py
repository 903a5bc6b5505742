"""What a file says about its picture besides the pixels: orientation, resolution and colour."""

import struct
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from PIL import ExifTags, Image

from grabcat.imaging.colour_spaces import (
    ADOBE_RGB,
    SRGB,
    UNSPECIFIED,
    VIDEO_CURVES,
    ColourSpace,
    are_usable,
    gamma,
)

Dpi = tuple[float, float]

ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations
# What Pillow's decoders raise on bad data.
DECODING_ERRORS = (
    OSError, ValueError, SyntaxError, RuntimeError, EOFError, LookupError, TypeError, struct.error
)  # fmt: skip
_HEADER_BYTES = 2**18
_MOST_DPI = 2**16 - 1  # the largest that JPEG can store
_PER_INCH = {2: 1, 3: 2.54}  # converts EXIF's resolution units (inch, centimetre) to dpi
_ADOBE_RGB, _UNCALIBRATED = 2, 0xFFFF  # EXIF colour spaces


def orientation_of(image: Image.Image) -> object:
    # Avoid `exif_transpose`: it also rewrites the other tags, and fails if a camera wrote bad ones.
    return _exif(image).get(ExifTags.Base.Orientation)


def dpi_of(image: Image.Image) -> Dpi | None:
    """Return the upright picture's horizontal and vertical resolution, or None.

    For a TIFF, call this before `load`, because loading rotates it.
    """
    dpi = image.info.get("dpi")
    # If a JPEG gives no resolution, Pillow invents one.
    made_up = image.format in ("JPEG", "MPO") and image.info.get("jfif_unit") not in (1, 2)
    try:
        if "exif" in image.info and (made_up or not dpi):
            tags = _exif(image)
            unit = _PER_INCH[tags.get(ExifTags.Base.ResolutionUnit, 2)]
            dpi = unit * tags[ExifTags.Base.XResolution], unit * tags[ExifTags.Base.YResolution]
        across, down = map(float, dpi or ())
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    if not (1 < across < _MOST_DPI and 1 < down < _MOST_DPI):
        return None
    turned = across != down and orientation_of(image) in ON_ITS_SIDE
    return (down, across) if turned else (across, down)


def is_lossy(image: Image.Image) -> bool:
    if image.format == "WEBP":
        return b"VP8 " in _header(image)
    if image.format == "TIFF":
        return "jpeg" in image.info.get("compression", "")
    return image.format in ("JPEG", "MPO", "AVIF", "HEIF")


def declared_space(image: Image.Image) -> ColourSpace | None:
    """Return the colour space that the file gives by numbers, if it overrides any ICC profile.

    Call this before `load`, because it reads the file's header.
    """
    profile = image.info.get("icc_profile") or b""
    if image.format == "PNG" and (space := _cicp(_png_chunk(image, b"cICP"))):
        return space
    if profile:
        # In an HDR profile the cicp tag is exact, and the profile's curves are only a fallback.
        space = _cicp(profile.partition(b"cicp\0\0\0\0")[2][:4])
        return space if space and space.is_hdr else None
    if image.format == "PNG":
        return _png_gamma(image.info)
    return _nclx(image) or _exif_space(image)


def _exif(image: Image.Image) -> Mapping[int, Any]:
    try:
        return image.getexif()
    except DECODING_ERRORS:
        return {}


def _header(image: Image.Image) -> bytes:
    if (file := getattr(image, "fp", None)) is None:
        return b""
    position = file.tell()
    file.seek(0)
    header: bytes = file.read(_HEADER_BYTES)
    file.seek(position)
    return header


def _png_chunk(image: Image.Image, name: bytes) -> bytes:
    """Read a chunk from the file's header, because Pillow skips chunks that it does not know."""
    header, start = _header(image), 8
    while (kind := header[start + 4 : start + 8]) not in (b"", b"IDAT"):
        end = start + 8 + int.from_bytes(header[start : start + 4])
        if kind == name:
            return header[start + 8 : end]
        start = end + 4
    return b""


def _cicp(codes: bytes) -> ColourSpace | None:
    full_range_rgb = codes[2:] == b"\0\1"
    return ColourSpace.of_codes(codes[0], codes[1]) if full_range_rgb else None


def _png_gamma(info: Mapping[Any, Any]) -> ColourSpace | None:
    """Follow Chromium: cHRM counts only with gAMA, and gAMA alone within 5% of 1/2.2 is sRGB."""
    encoding, primaries = info.get("gamma"), tuple(info.get("chromaticity", ()))
    if "srgb" in info or not encoding:
        return None
    if len(primaries) == len(SRGB) and are_usable(primaries):
        return ColourSpace(primaries, gamma(1 / encoding))
    return None if abs(2.2 * encoding - 1) < 0.05 else ColourSpace(SRGB, gamma(1 / encoding))


def _nclx(image: Image.Image) -> ColourSpace | None:
    """Read the nclx box. As in Chromium, unspecified values and video curves count as sRGB."""
    if box := image.info.get("nclx_profile"):
        primaries, transfer = box["color_primaries"], box["transfer_characteristics"]
    elif image.format == "AVIF" and (codes := _header(image).partition(b"colrnclx")[2][:4]):
        primaries, transfer = int.from_bytes(codes[:2]), int.from_bytes(codes[2:])
    else:
        return None
    srgb_curve = transfer in (UNSPECIFIED, *VIDEO_CURVES)
    return ColourSpace.of_codes(
        1 if primaries == UNSPECIFIED else primaries, 13 if srgb_curve else transfer
    )


def _exif_space(image: Image.Image) -> ColourSpace | None:
    """Detect Adobe RGB. Cameras usually mark it as "uncalibrated" with the DCF index R03."""
    with suppress(*DECODING_ERRORS):
        exif = image.getexif()
        space = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.ColorSpace)
        if space == _ADOBE_RGB or (
            space == _UNCALIBRATED
            and exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03"
        ):
            return ADOBE_RGB
    return None
