"""Turning an opened image of any mode, depth and colour space into 8-bit sRGB."""

import io
from collections.abc import Callable

import numpy as np
from PIL import ExifTags, Image, ImageCms

from grabcat.imaging.colour_spaces import SRGB_SPACE, ColourSpace
from grabcat.imaging.pixels import Size, in_bands
from grabcat.runtime.arrays import Pixels

Conversion = Callable[[Image.Image], Image.Image | Pixels]

_DEEP_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")
_GREY_MODES = ("1", "L", "LA")
_BRIGHTENED = "This file's values fill little of their range, so its tones were stretched."


def to_srgb(image: Image.Image, space: ColourSpace | None = None) -> tuple[Pixels, list[str]]:
    """Return a loaded image's pixels and any notices. Alpha is dropped if it is 255 everywhere."""
    notices: list[str] = []
    if image.mode in _DEEP_MODES:
        image, notices = _to_eight_bits(image)
    convert = _colour_conversion(image, space)
    transparent = image.has_transparency_data
    size = Size(*image.size)
    pixels = np.empty((*size.shape, 4 if transparent else 3), np.uint8)

    def convert_band(rows: slice) -> None:
        band = image.crop((0, rows.start, size.width, rows.stop))
        if transparent:
            band = band.convert("RGBA")
            pixels[rows, :, 3] = np.asarray(band.getchannel("A"))
        pixels[rows, :, :3] = np.asarray(convert(band))

    in_bands(size, convert_band)
    if transparent and pixels[..., 3].min() == 255:
        pixels = np.ascontiguousarray(pixels[..., :3])
    return pixels, notices


def _to_eight_bits(image: Image.Image) -> tuple[Image.Image, list[str]]:
    """Scale 16-bit, 32-bit or floating grey, which Pillow's `convert` would clip to white."""
    values = np.nan_to_num(np.asarray(image), posinf=0, neginf=0)
    low, high = float(values.min()), float(values.max())
    black, white = 0.0, 1.0 if image.mode == "F" else 65535.0
    # Instruments often store 10 or 12 bits in 16, which would look almost black.
    stretched = low < high and (low < black or high > white or high < white / 16)
    if stretched:
        black, white = low, high
    if image.format == "TIFF" and image.getexif().get(ExifTags.Base.PhotometricInterpretation) == 0:
        black, white = white, black
    tones = (values.astype(np.float32) - black) * (255 / (white - black))
    grey = Image.fromarray(tones.round().clip(0, 255).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    grey.info["icc_profile"] = image.info.get("icc_profile")
    return grey, [_BRIGHTENED] if stretched else []


def _colour_conversion(image: Image.Image, space: ColourSpace | None) -> Conversion:
    mode = "L" if image.mode in _GREY_MODES else "CMYK" if image.mode == "CMYK" else "RGB"
    if space and space != SRGB_SPACE and mode != "CMYK":
        return lambda band: space.to_srgb(np.asarray(band.convert("RGB")))
    if not space and (transform := _profile_transform(image.info.get("icc_profile"), mode)):
        return lambda band: transform.apply(band.convert(mode))
    return lambda band: band if band.mode == "RGB" else band.convert("RGB")


def _profile_transform(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """The transform to sRGB, or None if the profile is missing, unusable or sRGB already."""
    if not profile:
        return None
    try:
        source = ImageCms.getOpenProfile(io.BytesIO(profile))
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        # Browsers also show the plain values when a profile is broken or for another mode.
        return None
    if mode == "RGB":
        probe = (np.indices((6, 6, 6)).reshape(3, 1, -1).T * 51).astype(np.uint8)
        change = np.asarray(transform.apply(Image.fromarray(probe)), int) - probe
        if np.abs(change).max() <= 1:
            return None
    return transform
