"""Selecting logos, signatures and line drawings on a plain background, here called the ground.

In artwork the ground is removed everywhere, even inside a letter. But a product photographed on
white must keep its white parts. So a picture counts as artwork only if it is made of strokes and
flat colours.
"""

import cv2
import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, has_alpha, in_bands
from grabcat.imaging.resize import resize_smoothly
from grabcat.runtime.arrays import Array, Floats, Mask, Pixels

_SIDE = 600  # longest side of the small copy that is tested
# Thresholds on the difference from the ground, from 0 to 255, in the channel that differs most.
_PLAIN, _FAINTEST_INK, _FAINTEST_STROKE = 12, 20, 50
_STROKE_REACH = 4  # pixels
# The ground must fill the first share of the picture's border. Strokes and flat colours must make
# up the second share of all that is not ground.
_PLAIN_RIM, _EXPLAINED = 0.85, 0.92
_MOST_COLOURS = 12


def ink_of(photo: Photo) -> Mask | None:
    """Return the mask of everything except the ground, or None if the picture is not artwork."""
    small = photo.resized(photo.size.within(_SIDE))[..., :3]
    if min(small.shape[:2]) < 16 or (ground := _ground_of(small)) is None:
        return None
    if not _is_artwork(small, _differences(small, ground)):
        return None
    pixels = photo.pixels
    ground = resize_smoothly(ground, photo.size)
    # A pixel is ink if it differs from the ground by over half as much as the strongest ink nearby.
    differences = _differences(pixels[..., :3], ground)
    strongest = _grown(differences, 1 + max(photo.size) // _SIDE)
    ink = differences > np.maximum(strongest // 2, _FAINTEST_INK)
    # That misses a pale colour beside a strong one, so pixels with no ground nearby are ink too.
    ink |= ~_grown((differences <= _FAINTEST_INK).view(np.uint8), _STROKE_REACH).view(bool)
    return ink & (pixels[..., 3] > 0) if has_alpha(pixels) else ink


def _ground_of(pixels: Pixels) -> Pixels | None:
    """Estimate the ground's colour at every pixel, or return None if the border is not plain.

    The estimate is a quadratic surface, because photographed paper is not evenly lit.
    """
    tiny = cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_NEAREST).astype(np.float32)
    on_rim = np.pad(np.zeros((60, 60), bool), 2, constant_values=True)
    terms, fitted = _terms(Size(64, 64)), on_rim
    misfits = np.abs(tiny - np.median(tiny[on_rim], axis=0)).max(axis=2)
    for tolerance in (4 * _PLAIN, 2 * _PLAIN, _PLAIN, _PLAIN / 2):
        fitted = (misfits <= tolerance) & (on_rim if tolerance > _PLAIN else True)
        if fitted.sum() < on_rim.sum() / 2:
            return None
        weights = np.linalg.lstsq(terms[fitted], tiny[fitted], rcond=1e-3)[0]
        misfits = np.abs(tiny - terms @ weights).max(axis=2)
    if np.mean(misfits[on_rim] <= _PLAIN) < _PLAIN_RIM:
        return None
    surface = np.rint(terms @ weights).clip(0, 255).astype(np.uint8)
    return np.asarray(cv2.resize(surface, Size.of(pixels)), np.uint8)


def _terms(size: Size) -> Floats:
    """Return the six terms of a quadratic polynomial in x and y, at each pixel."""
    x, y = np.meshgrid(*(np.linspace(-1, 1, length) for length in size))
    return np.dstack([np.ones_like(x), x, y, x * y, x * x, y * y])


def _is_artwork(pixels: Pixels, differences: Pixels) -> bool:
    marked = differences > _PLAIN
    near_ground = _grown((differences <= _FAINTEST_INK).view(np.uint8), _STROKE_REACH) > 0
    # Look twice as far here, to include the JPEG ringing beside a stroke.
    strokes = near_ground & (_grown(differences, 2 * _STROKE_REACH) > _FAINTEST_STROKE)
    flat = _flat_colours(np.asarray(cv2.medianBlur(pixels, 5)), marked & ~strokes)
    fills = _grown(flat.view(np.uint8), _STROKE_REACH) > 0
    return bool(marked.any() and np.mean((strokes | fills)[marked]) > _EXPLAINED)


def _flat_colours(pixels: Pixels, area: Mask) -> Mask:
    """Mark the pixels of `area` that have one of its most common flat colours.

    A colour is flat if few pixels have a slightly different colour. In a shaded area, many do.
    """
    colours = pixels[area].astype(np.int16)
    flat, waiting = np.zeros(len(colours), bool), np.ones(len(colours), bool)
    bins = (colours // 4) @ [64 * 64, 64, 1]
    for _ in range(_MOST_COLOURS):
        if not waiting.any():
            break
        commonest = colours[np.argmax(bins == np.bincount(bins[waiting]).argmax())]
        apart = np.abs(colours - commonest).max(axis=1)
        if np.count_nonzero(apart <= 4) < 0.75 * np.count_nonzero(waiting & (apart <= 16)):
            break
        flat |= apart <= 16
        waiting &= ~flat
    found = np.zeros(area.shape, bool)
    found[area] = flat
    return found


def _differences(pixels: Pixels, ground: Pixels) -> Pixels:
    differences = np.empty(pixels.shape[:2], np.uint8)

    def compare(rows: slice) -> None:
        red, green, blue = cv2.split(cv2.absdiff(pixels[rows], ground[rows]))
        differences[rows] = np.maximum(np.maximum(red, green), blue)

    in_bands(Size.of(pixels), compare)
    return differences


def _grown(plane: Array, reach: int) -> Pixels:
    return np.asarray(cv2.dilate(plane, np.ones((2 * reach + 1,) * 2, np.uint8)), np.uint8)
