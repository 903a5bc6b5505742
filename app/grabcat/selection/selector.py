"""Smart clicks: from a few points on a photo to a full-size mask."""

from collections.abc import Iterable, Sequence

import numpy as np

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import has_alpha
from grabcat.imaging.read import Picturelike, checked_picture
from grabcat.runtime.arrays import Ints, Mask
from grabcat.runtime.errors import InputError
from grabcat.selection.finders import FINDER_NAMES, FINDERS, OFFLINE_FINDER
from grabcat.selection.guessing import guess_subject
from grabcat.selection.hints import Hint, check_points
from grabcat.selection.small_fix import fix_in_view


class Selector:
    """Selects parts of a photo by clicks. It analyses the photo once, so each click is fast."""

    def __init__(self, image: Picturelike | Photo, model: str = OFFLINE_FINDER) -> None:
        finder = FINDERS[FINDER_NAMES.check(model)]
        photo = image if isinstance(image, Photo) else Photo.of(checked_picture(image))
        self._size, self._pixels = photo.size, photo.pixels
        self._photo, self._model = photo, model
        self._finder = finder.prepare(photo)
        self._last: tuple[list[Hint], Mask | None] = [], None

    def mask(self, clicks: Iterable[tuple[int, int, bool]]) -> Mask:
        """Apply (x, y, keep) clicks in order to an empty selection. Return a bool (h, w) mask."""
        hints = [_as_hint(click) for click in clicks]
        # If the caller has only added clicks since the last call, start from the last mask.
        done, last = self._last
        if last is not None and hints[: len(done)] == done:
            mask = last.copy()
        else:
            done, mask = [], np.zeros(self._size.shape, bool)
        self.spread_each(mask, hints, start=len(done))
        self._last = hints, mask
        return mask.copy()

    def guess(self) -> Mask:
        """Return the mask of the likely subject, without any click."""
        return guess_subject(self._photo, self._model).warned().mask

    def spread_each(self, mask: Mask, hints: Sequence[Hint], start: int = 0) -> None:
        for index in range(start, len(hints)):
            self.spread(mask, hints[index], hints[:index])

    def spread(self, mask: Mask, hint: Hint, earlier: Sequence[Hint]) -> None:
        """Apply one click or stroke to `mask`, in place.

        A keep click only adds pixels, and an exclude click only removes pixels. If `mask` still
        agrees with an earlier click, it also agrees with that click afterwards, unless the new
        click is on the same pixel.
        """
        new = self._visible_points([hint])
        if not len(new):
            return
        kept, excluded = (self._still_obeyed(mask, earlier, keep) for keep in (True, False))

        def spread(changed: Mask) -> None:
            self._finder.spread(changed, new, hint.keep, kept, excluded, hint.extent)

        if hint.view is None or not mask.any():
            spread(mask)
        else:
            check_points(hint.view, self._size)
            opposite = excluded if hint.keep else kept
            fix_in_view(mask, self._pixels, hint.view, new, hint.keep, opposite, spread)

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


def _as_hint(click: tuple[int, int, bool]) -> Hint:
    try:
        x, y, keep = click
        return Hint([(int(np.floor(x)), int(np.floor(y)))], bool(keep))
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"A click is (x, y, keep), such as (40, 25, True), not {click!r}."
        ) from None
