"""Reading masks in their many codings, and working out what their values mean."""

import io
from collections.abc import Collection
from typing import Literal, NamedTuple, cast

import cv2
import numpy as np
from PIL import Image, ImageOps

from grabcat.imaging.pixels import hex_colour
from grabcat.imaging.read import open_image
from grabcat.runtime.arrays import Array, Pixels
from grabcat.runtime.errors import ImageError
from grabcat.scoring.metrics import UNKNOWN

PixelClass = Literal["foreground", "background", "unknown"]
Meaning = dict[
    str, PixelClass
]  # by value: a grey level such as "128", or a colour such as "#800000"

PIXEL_CLASSES: dict[PixelClass, int] = {"foreground": 255, "background": 0, "unknown": UNKNOWN}
USUAL: Meaning = {"0": "background", "1": "foreground", "128": "unknown", "255": "foreground"}
_PETS: Meaning = {"1": "foreground", "2": "background", "3": "unknown"}
MOST_VALUES = 24  # a mask with more has soft edges, and is cut at half


class CodedMask(NamedTuple):
    codes: Pixels  # (h, w)
    values: dict[int, str]  # the value that each code in use stands for

    def truth(self, meaning: Meaning) -> Pixels:
        """255 for foreground, 0 for background and 128 for unknown."""
        table = np.zeros(256, np.uint8)
        for code, value in self.values.items():
            table[code] = PIXEL_CLASSES[meaning.get(value, "background")]
        return cast(Pixels, cv2.LUT(self.codes, table))

    def border_value(self) -> str:
        """The commonest value along the frame."""
        frame = np.concatenate([*self.codes[[0, -1]], *self.codes[:, [0, -1]].T])
        return self.values[int(np.bincount(frame).argmax())]


def read_mask(content: bytes) -> CodedMask:
    """Unlike a photo, a mask is read with no colour management, which would shift its values."""
    image = open_image(io.BytesIO(content))
    try:
        lossy = image.format in ("JPEG", "MPO")
        ImageOps.exif_transpose(image, in_place=True)
        plain = _grey_or_colour(image)
    except Exception as error:  # Pillow's decoders raise errors of many kinds
        raise ImageError("The mask is cut short or damaged. Save it again.") from error
    counts = None if lossy else plain.getcolors(MOST_VALUES)
    pixels = np.asarray(plain)
    if counts is None:
        brightness = pixels if pixels.ndim == 2 else pixels.max(axis=2)
        codes = (brightness > min(127, max(brightness.max() // 2, 32))).view(np.uint8)
        return CodedMask(codes, {0: "0", 1: "255"})
    if pixels.ndim == 2:
        return CodedMask(pixels, {cast(int, level): str(level) for _, level in counts})
    colours = [cast(tuple[int, int, int], colour) for _, colour in counts]
    codes = np.zeros(pixels.shape[:2], np.uint8)
    for code, colour in enumerate(colours):
        codes[cv2.inRange(pixels, np.array(colour), np.array(colour)) > 0] = code
    return CodedMask(codes, dict(enumerate(map(_colour_name, colours))))


def guess_meaning(value_sets: Collection[frozenset[str]]) -> tuple[Meaning, bool]:
    """What the values found in a dataset's masks mean, and whether that is beyond doubt."""
    values = sorted(frozenset().union(*value_sets), key=lambda value: value.zfill(3))
    if set(values) == set(_PETS):
        return dict(_PETS), True
    # Beside 1, a 255 often marks pixels to ignore.
    mixed = any({"1", "255"} <= one for one in value_sets)
    if set(values) <= set(USUAL) and not mixed and set(values) != {"0", "128"}:
        return {value: USUAL[value] for value in values}, True
    lowest = "0" if "0" in values else values[0]
    meaning: Meaning = {
        value: "background" if value == lowest else "foreground" for value in values
    }
    if len(values) > 2:
        doubtful = {"127", "128", "255"} if mixed else {"127", "128"}
        meaning |= dict.fromkeys(doubtful & set(values), "unknown")
    return meaning, len(values) == 2 and lowest == "0"


def _grey_or_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels: Array = np.asarray(image)
        if image.mode == "F" and levels.max() <= 1:
            levels = levels * 255
        scale = 257 if levels.max() > 255 else 1
        return Image.fromarray((levels / scale).round().clip(0, 255).astype(np.uint8))
    if image.mode in ("RGBA", "LA"):
        alpha = image.getchannel("A")
        if len(set(alpha.getextrema())) > 1:
            return alpha
    return image.convert("L" if image.mode in ("1", "L", "LA") else "RGB")


def _colour_name(colour: tuple[int, int, int]) -> str:
    return str(colour[0]) if len(set(colour)) == 1 else hex_colour(colour)
