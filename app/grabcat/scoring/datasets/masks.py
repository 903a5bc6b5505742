"""Reading masks in their many codings, and working out what their values mean."""

from collections.abc import Collection
from typing import Literal, NamedTuple, cast

import cv2
import numpy as np
from PIL import Image

from grabcat.imaging.headers import DECODING_ERRORS, is_lossy, orientation_of
from grabcat.imaging.pixels import has_alpha, hex_colour
from grabcat.imaging.read import Picturelike, is_source, open_image, opened, upright
from grabcat.runtime.arrays import Array, Pixels
from grabcat.runtime.errors import ImageError, InputError

PixelClass = Literal["foreground", "background", "unknown"]
# The class of each mask value. A key is a grey level such as "128", a colour such as "#800000",
# TRANSPARENT or OTHERS.
Meaning = dict[str, PixelClass]

UNKNOWN = 128
PIXEL_CLASSES: dict[PixelClass, int] = {"foreground": 255, "background": 0, "unknown": UNKNOWN}
USUAL: Meaning = {"0": "background", "1": "foreground", "128": "unknown", "255": "foreground"}
MOST_VALUES = 24  # a mask with more has soft edges, or numbers many objects
TRANSPARENT, OTHERS = "transparent", "others"
_PETS: Meaning = {"1": "foreground", "2": "background", "3": "unknown"}
_VOC_VOID = "#e0e0c0"
_LEAST_AREA = 16  # the least mean pixel count per colour for the colours to count as labels
_NOISE = 12  # levels that compression or resizing may add to a plain area


class CodedMask(NamedTuple):
    codes: Pixels  # (h, w)
    values: dict[int, str]  # the value that each code in use stands for

    @property
    def value_set(self) -> frozenset[str]:
        return frozenset(self.values.values())

    def truth(self, meaning: Meaning) -> Pixels:
        """255 for foreground, 0 for background and 128 for unknown."""
        # A dataset that GrabCat 0.1 imported may lack values that only this reader finds.
        meaning = guess_meaning([self.value_set])[0] | meaning
        table = np.zeros(256, np.uint8)
        for code, value in self.values.items():
            table[code] = PIXEL_CLASSES[meaning[value]]
        return cast(Pixels, cv2.LUT(self.codes, table))

    def border_value(self) -> str:
        """The most common value along the border of the mask."""
        frame = np.concatenate([*self.codes[[0, -1]], *self.codes[:, [0, -1]].T])
        return self.values[int(np.bincount(frame).argmax())]


def read_mask(mask: Picturelike) -> CodedMask:
    """Read a mask. Colour management is not applied, because it would change the values."""
    if is_source(mask):
        mask = open_image(opened(mask))
    if not isinstance(mask, Image.Image):
        return _coded(np.asarray(mask), lossy=False)
    try:
        lossy, values = is_lossy(mask), _values_of(mask)
    except DECODING_ERRORS as error:
        raise ImageError("The mask is cut short or damaged. Save it again.") from error
    coded = _coded(values, lossy)
    return coded._replace(codes=upright(coded.codes.copy(), orientation_of(mask)))


def guess_meaning(value_sets: Collection[frozenset[str]]) -> tuple[Meaning, bool]:
    """Guess what the values in a dataset's masks mean. Also return whether the guess is certain."""
    values = sorted(
        frozenset().union(*value_sets), key=lambda value: (not value.isdigit(), value.zfill(3))
    )
    if set(values) == set(_PETS):
        return dict(_PETS), True
    # Beside class numbers, a 255 often marks pixels to ignore.
    numbered = any("255" in one and one - {"0", "127", "128", "255"} for one in value_sets)
    if set(values) <= set(USUAL) and not numbered and set(values) != {"0", "128"}:
        return {value: USUAL[value] for value in values}, True
    ground = next(value for value in (TRANSPARENT, "0", values[0]) if value in values)
    meaning: Meaning = {
        value: "background" if value == ground else "foreground" for value in values
    }
    if len(values) > 2:
        class_numbers = any(value == OTHERS or value in map(str, range(1, 64)) for value in values)
        doubtful = {"127", "128", _VOC_VOID, *(["255"] if numbered and class_numbers else [])}
        meaning |= dict.fromkeys(doubtful & set(values), "unknown")
    classes = set(values) - {_VOC_VOID} if len(values) > 2 else set(values)
    return meaning, len(classes) == 2 and ground == "0" and OTHERS not in values


def _values_of(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):
        return np.asarray(image)
    if image.mode in ("1", "L") and not image.has_transparency_data:
        return np.asarray(image.convert("L"))
    colours = image.convert("RGBA" if image.has_transparency_data else "RGB")
    if image.mode == "P" and len(colours.getcolors() or ()) < len(image.getcolors() or ()):
        grey = np.asarray(colours.convert("RGBA"))
        if (grey == grey[0, 0]).all():  # a blank palette, so the indices are the values
            return np.asarray(image)
    return np.asarray(colours)


def _coded(values: Array, lossy: bool) -> CodedMask:
    if values.ndim == 3 and values.shape[2] == 1:
        values = values[..., 0]
    if (
        values.dtype.kind not in "biuf"
        or not values.size
        or values.shape[2:] not in ((), (3,), (4,))
        or values.ndim < 2
    ):
        raise InputError(
            f"A mask is (h, w) numbers or a picture, not {values.dtype} of shape {values.shape}."
        )
    levels = _eight_bits(values)
    if levels is None:
        return _numbered(values if values.ndim == 2 else values.max(axis=2))
    if levels.ndim == 3:
        return _coded_colours(levels, lossy)
    present = np.flatnonzero(_histogram(levels)).tolist()
    antialiased = len(present) > 3 and present[-1] > 255 - _NOISE and not _has_plain_shades(levels)
    if not lossy and len(present) <= MOST_VALUES and not antialiased:
        return CodedMask(levels, {level: str(level) for level in present})
    return _shaded(levels, lossy)


def _eight_bits(values: Array) -> Pixels | None:
    """Convert to uint8. Return None if the values are object ids, which scaling would merge."""
    if values.dtype in (bool, np.uint8):
        return np.ascontiguousarray(values * np.uint8(255) if values.dtype == bool else values)
    low, high = values.min(), values.max()
    if not (low >= 0 and np.isfinite(high)):
        raise InputError("The mask holds values that are negative or not numbers.")
    scale = 255 if values.dtype.kind == "f" and high <= 1 else 1 if high <= 255 else 1 / 257
    levels: Pixels = np.rint(values * np.float32(scale)).clip(0, 255).astype(np.uint8)
    if high > 255 and not 65535 - 257 * _NOISE < high <= 65535:
        distinct = len(np.unique(values))
        return (
            levels
            if distinct <= MOST_VALUES
            and len(np.unique(levels)) == distinct
            and low == levels.min()
            else None
        )
    return levels


def _coded_colours(colours: Pixels, lossy: bool) -> CodedMask:
    if has_alpha(colours):
        alpha = np.ascontiguousarray(colours[..., 3])
        if alpha.min() < alpha.max():
            return _coded_with_alpha(colours, alpha, lossy)
        colours = np.ascontiguousarray(colours[..., :3])
    red, green, blue = cv2.split(colours)
    if np.array_equal(red, green) and np.array_equal(red, blue):
        return _coded(red, lossy)
    if not lossy and (found := _few_colours(colours)):
        return _by_colour(colours, found)
    # Stay below 255, because among numbered objects 255 marks the pixels to ignore.
    return _shaded(np.minimum(cv2.max(cv2.max(red, green), blue), 254), lossy)


def _coded_with_alpha(colours: Pixels, alpha: Pixels, lossy: bool) -> CodedMask:
    """Use alpha as the mask, unless the opaque part has a few colours that may be labels."""
    solid = alpha == 255
    found = _few_colours(colours[solid][None, :, :3]) if solid.any() and not lossy else []
    if not 2 <= len(found) <= np.count_nonzero(solid) / _LEAST_AREA:
        return _coded(alpha, lossy)
    coded = _by_colour(np.ascontiguousarray(colours[..., :3]), found)
    coded.codes[alpha < UNKNOWN] = len(found)
    return CodedMask(coded.codes, coded.values | {len(found): TRANSPARENT})


def _few_colours(colours: Pixels) -> list[tuple[int, int, int]]:
    counts = Image.fromarray(np.ascontiguousarray(colours)).getcolors(MOST_VALUES) or []
    return sorted(cast(tuple[int, int, int], colour) for _, colour in counts)


def _by_colour(colours: Pixels, found: list[tuple[int, int, int]]) -> CodedMask:
    codes = np.zeros(colours.shape[:2], np.uint8)
    for code, colour in enumerate(found):
        codes[cv2.inRange(colours, np.array(colour), np.array(colour)) > 0] = code
    names = (str(colour[0]) if len(set(colour)) == 1 else hex_colour(colour) for colour in found)
    return CodedMask(codes, dict(enumerate(names)))


def _numbered(values: Array) -> CodedMask:
    """Code a mask in which each object has its own number. All objects become OTHERS."""
    codes = np.where((values == 255) & (values.max() == 255), 2, values != 0).astype(np.uint8)
    names = "0", OTHERS, "255"
    return CodedMask(
        codes, {code: names[code] for code in np.flatnonzero(_histogram(codes)).tolist()}
    )


def _shaded(levels: Array, lossy: bool) -> CodedMask:
    """Threshold a mask that compression or resizing has blurred.

    The result is black, white and, if the mask has such a band, the grey that means unknown.
    """
    counts = _histogram(levels)
    top = int(np.flatnonzero(counts)[-1])
    if top == 0 or counts[top] == levels.size:
        return CodedMask(levels, {top: str(top)})
    if top < 64 or _has_plain_shades(levels):
        if not lossy:
            return _numbered(levels)
        raise ImageError(
            "The mask has dark values or several shades, which its lossy format has mixed up. "
            "Save the original as PNG."
        )
    # The greys of a blurred edge are spread evenly. Those of an unknown band gather near 128.
    grey, between = counts[UNKNOWN - _NOISE : UNKNOWN + _NOISE + 1].sum(), counts[48:208].sum()
    has_band = top > 255 - 3 * _NOISE and grey > max(0.4 * between, levels.size / 5000)
    cuts = [64, 192] if has_band else [top // 2 + 1] * 2
    table = np.array([0, UNKNOWN, 255], np.uint8)[np.searchsorted(cuts, np.arange(256), "right")]
    codes = cast(Pixels, cv2.LUT(levels, table))
    return CodedMask(codes, {code: str(code) for code in np.unique(table[counts > 0]).tolist()})


def _has_plain_shades(levels: Array) -> bool:
    """Whether the middle levels fill flat areas, instead of only blurred edges."""
    window, top = np.ones((2, 2), np.uint8), int(levels.max())
    exact = top < 64 or not _histogram(levels)[1:_NOISE].any()
    table = np.ones(256, np.uint8)
    table[: 1 if exact else 2 * _NOISE] = table[max(top - 3 * _NOISE, 1) :] = 0
    table[UNKNOWN - _NOISE : UNKNOWN + _NOISE + 1] = 0
    between = cv2.LUT(levels, table)
    steps = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, window)
    return bool(np.count_nonzero(between & (steps == 0)) > 0.4 * np.count_nonzero(between) > 0)


def _histogram(levels: Array) -> Array:
    return np.asarray(cv2.calcHist([levels], [0], None, [256], [0, 256])).ravel()
