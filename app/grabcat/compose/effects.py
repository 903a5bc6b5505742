"""Making a cut-out belong in its new scene: its light, its shadow, or its own photo blurred."""

from typing import cast

import cv2
import numpy as np

from grabcat.compose.composite import lay_over
from grabcat.imaging.pixels import Size, has_alpha
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.imaging.smoothing import blur, local_mean
from grabcat.runtime.arrays import Pixels

Light = tuple[float, float, float]

SHADOW_MARGIN = 0.15  # of the cut-out's longer side, added all round
_MATCH_STRENGTH = 0.45
_MOST_WARMTH, _MOST_TINT = 0.25, 0.04  # as logarithms of a gain


def light_of(pixels: Pixels) -> Light:
    """The mean of the brighter pixels, which show the light's colour more than the things' own."""
    small = resize_nearest(pixels, Size.of(pixels).within(64)).reshape(-1, pixels.shape[2])
    shown = small[small[:, 3] > 0, :3] if has_alpha(pixels) else small
    if not len(shown):
        return 255, 255, 255
    brightness = shown.sum(axis=1)
    red, green, blue = shown[brightness >= np.quantile(brightness, 0.7)].mean(axis=0).tolist()
    return red, green, blue


def relit(cutout: Pixels, old: Light, new: Light) -> Pixels:
    """Move part of the way from one light to the other; all the way would repaint the subject.

    Daylight and lamps range from warm to cool. Green or purple is the colour of things in the
    scene and not of its light, so hardly any of that is taken.
    """
    before, after = np.add(old, 20), np.add(new, 20)
    red, green, blue = np.log(after / before)
    warmth = np.clip((red - blue) / 2, -_MOST_WARMTH, _MOST_WARMTH)
    tint = np.clip(green - (red + blue) / 2, -_MOST_TINT, _MOST_TINT)
    brightness = np.clip(after.max() / before.max(), 0.3, 1.6)
    gains = (brightness * np.exp([warmth, tint, -warmth])) ** _MATCH_STRENGTH
    tones = np.arange(256)[:, None] * np.append(gains, 1)
    return cast(Pixels, cv2.LUT(cutout, tones.round().clip(0, 255).astype(np.uint8)[None]))


def with_shadow(cutout: Pixels) -> Pixels:
    """The cut-out, with an even margin, over a faint halo and a darker pool at its feet."""
    margin = round(max(Size.of(cutout)) * SHADOW_MARGIN)
    padded = np.pad(cutout, ((margin, margin), (margin, margin), (0, 0)))
    size = Size.of(padded)
    small = size.within(256)
    shape = cv2.resize(padded[..., 3], small, interpolation=cv2.INTER_AREA) * np.float32(1 / 255)
    unit = max(small) / 100
    feet = small.height * (1 - margin / size.height)
    halo = cv2.warpAffine(shape, np.array([[1, 0, 0], [0, 1, 1.5 * unit]]), small)
    pool = cv2.warpAffine(shape, np.array([[1, 0, 0], [0, 0.2, 0.8 * feet + 2 * unit]]), small)
    darkness = 1 - (1 - 0.22 * blur(halo, 2.5 * unit)) * (1 - 0.5 * blur(pool, 2 * unit))
    shadow = np.zeros_like(padded)
    shadow[..., 3] = cv2.resize((darkness * 255).astype(np.uint8), size)
    return lay_over(padded, shadow)


def blurred_without(pixels: Pixels, cutout: Pixels) -> Pixels:
    """A small, blurred copy of the photo, in which nothing of the cut-out's colour is spread."""
    size = Size.of(pixels).within(1200)
    small, sigma = resize_smoothly(pixels, size), max(1, max(size) / 70)
    reach = 2 * round(max(size) / 150) + 3
    subject = cv2.dilate(resize_nearest(cutout, size)[..., 3].copy(), np.ones((reach, reach)))
    weights = (subject == 0) * (small[..., 3] > 0 if has_alpha(small) else 1) * np.float32(1)
    mean = local_mean(small[..., :3].astype(np.float32), weights.astype(np.float32), sigma)
    smooth = cv2.resize(mean, size, interpolation=cv2.INTER_CUBIC)
    return np.asarray(smooth.round().clip(0, 255), np.uint8)
