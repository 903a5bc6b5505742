"""Finding the subject with no click."""

import warnings
from typing import NamedTuple

import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import has_alpha, is_cut_out
from grabcat.models.weights import DINOV2, ModelError, find_weights
from grabcat.runtime.arrays import Mask
from grabcat.selection.artwork import ink_of
from grabcat.selection.finders import BEST_FINDER, FINDERS, OFFLINE_FINDER


class Guess(NamedTuple):
    mask: Mask
    by: str  # a finder's name, "transparency" or "ground"
    doubtful: bool = False
    obstacle: str | None = None  # why the finder that was asked for could not be used

    @property
    def excuse(self) -> str | None:
        return self.obstacle and f"{self.obstacle} Colour alone found the subject, so check it."

    def warned(self) -> "Guess":
        """Issue any `excuse` as a warning, because the Python functions return only pixels."""
        if self.excuse:
            warnings.warn(self.excuse, stacklevel=3)
        return self


def guess_subject(photo: Photo, model: str = BEST_FINDER) -> Guess:
    if is_cut_out(photo.pixels):
        return Guess(photo.pixels[..., 3] > 0, "transparency")
    if (ink := ink_of(photo)) is not None:
        return Guess(ink, "ground")
    try:
        mask, doubtful = FINDERS[model].guess(photo)
    except ModelError as error:
        return Guess(FINDERS[OFFLINE_FINDER].guess(photo)[0], OFFLINE_FINDER, obstacle=str(error))
    return Guess(mask, model, doubtful)


def memory_to_guess(photo: Photo, model: str = BEST_FINDER) -> int:
    finder = FINDERS[model if find_weights(DINOV2, photo.models) else OFFLINE_FINDER]
    return finder.memory_to_guess(photo)


def subject_in_box(photo: Photo, left: int, top: int, right: int, bottom: int) -> Mask:
    """Guess the subject inside a box. The box includes its right column and bottom row."""
    # The guess expects background around the subject, so it is shown a margin outside the box.
    rim = max(right - left, bottom - top) // 16 + 1
    view = np.s_[max(top - rim, 0) : bottom + rim + 1, max(left - rim, 0) : right + rim + 1]
    box = np.s_[top : bottom + 1, left : right + 1]
    guessed, inside = np.zeros(photo.size.shape, bool), np.zeros(photo.size.shape, bool)
    if not has_alpha(photo.pixels) or photo.pixels[view][..., 3].any():
        part = Photo.of(np.ascontiguousarray(photo.pixels[view]), photo.models)
        guessed[view] = guess_subject(part).mask
    inside[box] = guessed[box]
    return inside
