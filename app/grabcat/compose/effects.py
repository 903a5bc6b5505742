"""Effects that fit a cut-out into a new scene: lighting, shadow, outline and background blur."""

from typing import cast

import cv2
import numpy as np

from grabcat.compose.composite import checked_colour, lay_over
from grabcat.imaging.distances import depth_inside
from grabcat.imaging.pixels import Size, as_rgba, has_alpha, in_bands
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.imaging.smoothing import blur, local_mean
from grabcat.runtime.arrays import Mask, Pixels

Light = tuple[float, float, float]

SHADOW_MARGIN = 0.15  # added on every side, as a share of the cut-out's longer side
_MATCH_STRENGTH = 0.45
_MOST_WARMTH, _MOST_TINT = 0.25, 0.04  # as logarithms of a gain


def light_of(pixels: Pixels) -> Light:
    """Estimate the light's colour as the mean of the brighter pixels, which show it best."""
    small = resize_nearest(pixels, Size.of(pixels).within(64)).reshape(-1, pixels.shape[2])
    shown = small[small[:, 3] > 0, :3] if has_alpha(pixels) else small
    if not len(shown):
        return 255, 255, 255
    brightness = shown.sum(axis=1)
    red, green, blue = shown[brightness >= np.quantile(brightness, 0.7)].mean(axis=0).tolist()
    return red, green, blue


def relit(cutout: Pixels, old: Light, new: Light) -> Pixels:
    """Shift the cut-out's colours part of the way from the `old` light to the `new` one.

    A full shift would change the subject's own colours too much. Real lights range from warm to
    cool. A green or purple tint usually comes from objects in the scene, so very little of it is
    applied.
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
    """Pad the cut-out on every side, and add a faint shadow around it and a darker one below it."""
    margin = round(max(Size.of(cutout)) * SHADOW_MARGIN)
    padded = np.pad(cutout, ((margin, margin), (margin, margin), (0, 0)))
    size = Size.of(padded)
    small = size.within(256)
    shape = cv2.resize(padded[..., 3], small, interpolation=cv2.INTER_AREA) * np.float32(1 / 255)
    unit = max(small) / 100
    feet = small.height * (1 - margin / size.height)
    top = small.height * margin / size.height
    lowness = ((np.arange(small.height, dtype=np.float32) - top) / (feet - top)).clip(0, 1)[:, None]
    halo = cv2.warpAffine(shape, np.array([[1, 0, 0], [0, 1, 1.5 * unit]]), small)
    # The parts nearest the ground cast the darkest and sharpest shadow.
    contact = cv2.warpAffine(shape * lowness**10, np.array([[1, 0, 0], [0, 1, 0.7 * unit]]), small)
    squash = np.array([[1.15, 0, -0.075 * small.width], [0, 0.3, 0.7 * feet + 1.5 * unit]])
    pool = cv2.warpAffine(shape * lowness**2, squash, small)
    layers = (
        0.06 * blur(halo, 2.5 * unit),
        0.5 * blur(pool, 2.2 * unit),
        0.6 * blur(contact, 0.7 * unit),
    )
    darkness = 1 - np.prod(1 - np.array(layers), axis=0)
    shadow = np.zeros_like(padded)
    shadow[..., 3] = cv2.resize((darkness * 255).astype(np.uint8), size)
    return lay_over(padded, shadow)


def with_outline(cutout: Pixels, rim: int, colour: str) -> Pixels:
    """Give the cut-out an outline like a sticker's. The result is `rim` pixels larger on each side.

    The shape is dilated by more than the rim and then eroded. This closes its narrow gaps.
    """
    padded = np.pad(cutout, ((rim, rim), (rim, rim), (0, 0)))
    size = Size.of(padded)
    small = size.within(700)
    unit = max(size) / max(small)
    reach, room = 2.5 * rim / unit, round(2 * rim / unit) + 3
    shape = np.pad(cv2.resize(padded[..., 3], small, interpolation=cv2.INTER_AREA) > 100, room)
    grown = depth_inside(~shape, exact=True) <= reach
    grown |= ~_open_air(grown, smallest=(3 * reach) ** 2)
    depths = depth_inside(grown, exact=True)
    depths = blur(depths, max(0.7, 0.25 * rim / unit))[room:-room, room:-room]
    inside = (depths - reach) * unit + rim  # in pixels, from the sticker's edge
    sticker = np.empty_like(padded)
    sticker[..., :3] = checked_colour(colour)[:3]
    sticker[..., 3] = cv2.resize(inside, size).clip(0, 1) * 255
    return lay_over(padded, sticker)


def _open_air(shape: Mask, smallest: float) -> Mask:
    """Mark the area outside the shape, and its holes of at least `smallest` pixels."""
    outside = np.pad(~shape, 1, constant_values=True).view(np.uint8)
    _, parts, statistics, _ = cv2.connectedComponentsWithStats(outside, connectivity=4)
    is_open = statistics[:, cv2.CC_STAT_AREA] >= smallest
    is_open[[0, parts[0, 0]]] = False, True
    return np.asarray(is_open[np.asarray(parts, np.int32)][1:-1, 1:-1])


def cut_round(picture: Pixels) -> Pixels:
    """Return RGBA that is transparent outside the ellipse that touches the picture's sides."""
    rgba, size = as_rgba(picture), Size.of(picture)
    across, down = ((np.arange(n, dtype=np.float32) + 0.5) / n * 2 - 1 for n in size)

    def cut_band(rows: slice) -> None:
        inside = ((1 - np.hypot(across, down[rows, None])) * min(size) / 2 + 0.5).clip(0, 1)
        rgba[rows, :, 3] = np.rint(rgba[rows, :, 3] * inside)
        rgba[rows][rgba[rows, :, 3] == 0] = 0

    in_bands(size, cut_band)
    return rgba


def blurred_without(pixels: Pixels, cutout: Pixels) -> Pixels:
    """Return a small, blurred copy of the photo. The subject is left out, so it makes no halo."""
    size = Size.of(pixels).within(1200)
    small, sigma = resize_smoothly(pixels, size), max(1, max(size) / 70)
    reach = 2 * round(max(size) / 150) + 3
    subject = cv2.dilate(resize_nearest(cutout, size)[..., 3].copy(), np.ones((reach, reach)))
    weights = (subject == 0) * (small[..., 3] > 0 if has_alpha(small) else 1) * np.float32(1)
    mean = local_mean(small[..., :3].astype(np.float32), weights.astype(np.float32), sigma)
    smooth = cv2.resize(mean, size, interpolation=cv2.INTER_CUBIC)
    return np.asarray(smooth.round().clip(0, 255), np.uint8)
