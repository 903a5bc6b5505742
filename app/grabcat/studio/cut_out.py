"""Cutting out a photo in one call, without storing anything."""

from typing import Any

from pydantic import ValidationError

from grabcat.compose.background import BLUR
from grabcat.compose.composite import checked_colour, is_colour
from grabcat.compose.finish import LOOKS, Finish
from grabcat.compose.placing import Bounds
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import hex_colour
from grabcat.imaging.read import Picturelike, checked_picture
from grabcat.runtime.arrays import Mask, Pixels
from grabcat.runtime.errors import InputError, describe_errors
from grabcat.runtime.registry import OneOf
from grabcat.selection.finders import BEST_FINDER, FINDER_NAMES
from grabcat.selection.guessing import guess_subject


def cut_out(
    image: Picturelike,
    model: str = BEST_FINDER,
    *,
    look: str = "plain",
    background: Picturelike | None = None,
    **finish: Any,
) -> Pixels:
    """The subject with soft edges, as uint8 (h, w, 4), or (h, w, 3) on an opaque background.

    The keywords are the options of `grabcat cutout`. The learned model is downloaded on first use.
    If the download fails, the subject is found by colour, with a warning.
    """
    chosen, backdrop = chosen_finish(look, finish, background)
    photo = Photo.of(checked_picture(image))
    guess = guess_subject(photo, FINDER_NAMES.check(model)).warned()
    return finished(photo.pixels, guess.mask, chosen, backdrop)


def chosen_finish(
    look: str, fields: dict[str, Any], background: Picturelike | None
) -> tuple[Finish, Pixels | str | None]:
    """Return the finish and the background. The look supplies whatever is not given."""
    _, finish, usual_background = LOOKS[OneOf(LOOKS, "look").check(look)]
    if "outline_colour" in fields:
        fields = fields | {"outline_colour": _as_text(fields["outline_colour"])[:7]}
    try:
        finish = Finish.model_validate(finish.model_dump() | fields)
    except ValidationError as error:
        raise InputError(describe_errors(error.errors())) from None
    if background is None:
        return finish, usual_background
    if isinstance(background, str) and background in (BLUR, "none"):
        return finish, None if background == "none" else BLUR
    if is_colour(background):
        return finish, _as_text(background)
    return finish, checked_picture(background, "background")


def finished(pixels: Pixels, mask: Mask, finish: Finish, background: Pixels | str | None) -> Pixels:
    cutout = finish.cut(pixels, mask)
    if background is None and not finish.lays_out:
        return cutout
    return finish.stage(pixels, cutout, Bounds.of(mask), background).draw()


def _as_text(colour: object) -> str:
    return hex_colour(checked_colour(colour))
