"""Small pictures of a pair: its truth over the photo, and where a segmentation errs."""

from collections.abc import Sequence

import cv2
import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.resize import resize_nearest
from grabcat.imaging.write import Encoded, encode_for_screen
from grabcat.runtime.arrays import Mask, Pixels
from grabcat.scoring.datasets.masks import UNKNOWN
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.scorer import Scorer, mask_of
from grabcat.segmentation.result import Segmentation

_SIDE = 560
_MISSED, _WRONGLY_TAKEN, _OUTLINE = (20, 110, 255), (255, 50, 20), (255, 190, 60)


def truth_overlay(photo: Photo, pair: Pair) -> Encoded:
    """The background is dimmed, the foreground outlined, and what is unknown striped."""
    picture, truth = _small(photo, pair.truth())
    _tint(picture, truth == 0, (16, 16, 24), 0.62)
    _tint(picture, (truth == UNKNOWN) & _stripes(truth), (255, 255, 255), 0.7)
    _outline(picture, truth > UNKNOWN, _OUTLINE)
    return encode_for_screen(picture)


def error_overlay(
    result: Segmentation, pair: Pair, segments: Sequence[int] | None = None
) -> Encoded:
    """Missed foreground is solid blue; background taken wrongly is striped red."""
    photo, full_truth = result.photo, pair.truth()
    taken = Scorer(full_truth).taken(result, segments)
    picture, truth = _small(photo, full_truth)
    mask = resize_nearest(mask_of(result, taken), photo.size.within(_SIDE))
    picture[:] = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None]
    _tint(picture, (truth > UNKNOWN) & ~mask, _MISSED, 0.7)
    wrong = (truth == 0) & mask
    _tint(picture, wrong, _WRONGLY_TAKEN, 0.3)
    _tint(picture, wrong & _stripes(truth), _WRONGLY_TAKEN, 0.9)
    _outline(picture, truth > UNKNOWN, _OUTLINE)
    return encode_for_screen(picture)


def _small(photo: Photo, truth: Pixels) -> tuple[Pixels, Pixels]:
    size = photo.size.within(_SIDE)
    return photo.resized(size)[..., :3].copy(), resize_nearest(truth, size)


def _tint(picture: Pixels, where: Mask, colour: tuple[int, int, int], strength: float) -> None:
    picture[where] = picture[where] * (1 - strength) + np.multiply(colour, strength)


def _stripes(like: Pixels) -> Mask:
    stripes: Mask = np.indices(like.shape).sum(axis=0) % 10 < 4
    return stripes


def _outline(picture: Pixels, mask: Mask, colour: tuple[int, int, int]) -> None:
    kernel = np.ones((3, 3), np.uint8)
    picture[cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_GRADIENT, kernel) > 0] = colour
