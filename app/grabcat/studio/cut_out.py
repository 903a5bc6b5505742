"""A cut-out in one call, with nothing stored."""

from grabcat.compose.finish import Finish
from grabcat.imaging.photo import Photo
from grabcat.imaging.read import Picturelike, checked_picture
from grabcat.runtime.arrays import Pixels
from grabcat.selection.finders import BEST_FINDER, FINDER_NAMES
from grabcat.selection.guessing import guess_subject


def cut_out(image: Picturelike, model: str = BEST_FINDER) -> Pixels:
    """The photo's subject with soft edges, as uint8 (h, w, 4).

    The learned model is downloaded on first use. If that fails, colour stands in, with a warning.
    """
    photo = Photo.of(checked_picture(image))
    guess = guess_subject(photo, FINDER_NAMES.check(model)).warned()
    return Finish().cut(photo.pixels, guess.mask)
