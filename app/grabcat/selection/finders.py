"""The subject finders on offer. An entry here appears in Python, the command and the API."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from grabcat.imaging.photo import Photo
from grabcat.models.sam import memory_to_encode
from grabcat.models.subject import memory_to_map
from grabcat.models.weights import SAM, ModelError, require_weights
from grabcat.runtime.arrays import Ints, Mask
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.registry import OneOf
from grabcat.selection.by_colour import ByColour, guess_by_colour, memory_to_prepare
from grabcat.selection.by_map import guess_by_map
from grabcat.selection.by_model import ByModel
from grabcat.selection.hints import Extent


class PreparedFinder(Protocol):
    """A finder that has analysed one photo and is ready for clicks."""

    def spread(
        self, mask: Mask, new: Ints, keep: bool, kept: Ints, excluded: Ints, extent: Extent
    ) -> None:
        """Change `mask` in place for one click or stroke.

        `new` holds its (n, 2) points. `kept` and `excluded` hold the points of earlier ones.
        """


class Finder(NamedTuple):
    guess: Callable[[Photo], tuple[Mask, bool]]  # returns the subject, and whether it is doubtful
    prepare: Callable[[Photo], PreparedFinder]  # for clicks
    # These return the bytes needed, not counting those for decoding the photo.
    memory_to_guess: Callable[[Photo], int]
    memory_to_prepare: Callable[[Photo], int]


FINDERS = {
    "colour": Finder(guess_by_colour, ByColour, memory_to_prepare, memory_to_prepare),
    "learned": Finder(guess_by_map, ByModel, memory_to_map, memory_to_encode),
}
FINDER_NAMES = OneOf(FINDERS, "model")
BEST_FINDER = "learned"
OFFLINE_FINDER = "colour"  # it needs no download


def finder_for_clicks(source: ModelSource) -> str:
    """Return the learned finder's name if its weights are available, or else the colour one's."""
    try:
        require_weights(SAM, source)
    except ModelError:
        return OFFLINE_FINDER
    return BEST_FINDER
