"""Smart clicks: from a few points on a photo to a full-size mask."""

from collections.abc import Iterable, Sequence

import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import has_alpha, is_cut_out
from grabcat.imaging.read import Picturelike, checked_picture
from grabcat.runtime.arrays import Ints, Mask
from grabcat.runtime.errors import InputError
from grabcat.selection.finders import DEFAULT_FINDER, FINDER_NAMES, FINDERS
from grabcat.selection.hints import Hint


class Selector:
    """Does the work that depends only on the photo, so that each click is quick."""

    def __init__(self, image: Picturelike | Photo, model: str = DEFAULT_FINDER) -> None:
        finder = FINDERS[FINDER_NAMES.check(model)]
        photo = image if isinstance(image, Photo) else Photo.of(checked_picture(image))
        self._size, self._pixels = photo.size, photo.pixels
        self._finder = finder.prepare(photo)
        self._last: tuple[list[Hint], Mask | None] = [], None

    def mask(self, clicks: Iterable[tuple[int, int, bool]]) -> Mask:
        """Make (x, y, keep) clicks in order on an empty selection; returns bool (h, w)."""
        hints = [_as_hint(click) for click in clicks]
        # A caller who adds a click at a time pays only for the new one.
        done, last = self._last
        if last is not None and hints[: len(done)] == done:
            mask = last.copy()
        else:
            done, mask = [], np.zeros(self._size.shape, bool)
        self.spread_each(mask, hints, start=len(done))
        self._last = hints, mask
        return mask.copy()

    def guess(self) -> Mask:
        """The likely subject, with no click at all."""
        if is_cut_out(self._pixels):
            return self._pixels[..., 3] > 0
        return self._finder.guess()

    def spread_each(self, mask: Mask, hints: Sequence[Hint], start: int = 0) -> None:
        for index in range(start, len(hints)):
            self.spread(mask, hints[index], hints[:index])

    def spread(self, mask: Mask, hint: Hint, earlier: Sequence[Hint]) -> None:
        """Change `mask` in place. Keeping only adds and excluding only removes, and an earlier
        click that `mask` still obeys stays obeyed."""
        new = self._visible_points([hint])
        if len(new):
            kept, excluded = (self._still_obeyed(mask, earlier, keep) for keep in (True, False))
            self._finder.spread(mask, new, hint.keep, kept, excluded, hint.extent)

    def _visible_points(self, hints: Iterable[Hint]) -> Ints:
        paths = [hint.path(self._size) for hint in hints]
        points: Ints = np.concatenate([np.empty((0, 2), np.int64), *paths])
        if has_alpha(self._pixels):
            points = points[self._pixels[points[:, 1], points[:, 0], 3] > 0]
        return points

    def _still_obeyed(self, mask: Mask, hints: Sequence[Hint], keep: bool) -> Ints:
        points = self._visible_points(hint for hint in hints if hint.keep == keep)
        obeyed: Ints = points[mask[points[:, 1], points[:, 0]] == keep]
        return obeyed


def subject_in_box(photo: Photo, left: int, top: int, right: int, bottom: int) -> Mask:
    """The likely subject among the pixels from one corner to the other, inclusive."""
    # The guess takes a picture's border for background, so it gets a rim beyond the box.
    rim = max(right - left, bottom - top) // 16 + 1
    view = np.s_[max(top - rim, 0) : bottom + rim + 1, max(left - rim, 0) : right + rim + 1]
    box = np.s_[top : bottom + 1, left : right + 1]
    guessed, inside = np.zeros(photo.size.shape, bool), np.zeros(photo.size.shape, bool)
    if not has_alpha(photo.pixels) or photo.pixels[view][..., 3].any():
        guessed[view] = Selector(photo.pixels[view]).guess()
    inside[box] = guessed[box]
    return inside


def _as_hint(click: tuple[int, int, bool]) -> Hint:
    try:
        x, y, keep = click
        return Hint([(int(np.floor(x)), int(np.floor(y)))], bool(keep))
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"A click is (x, y, keep), such as (40, 25, True), not {click!r}."
        ) from None
