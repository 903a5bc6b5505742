"""The subject finders on offer. An entry here appears in Python, the command and the API."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from grabcat.imaging.photo import Photo
from grabcat.models.model import memory_to_encode
from grabcat.runtime.arrays import Ints, Mask
from grabcat.runtime.registry import OneOf
from grabcat.selection.by_colour import ByColour, memory_to_prepare
from grabcat.selection.by_model import ByModel
from grabcat.selection.hints import Extent


class PreparedFinder(Protocol):
    """A finder that has done its work on one photo."""

    def guess(self) -> Mask: ...

    def spread(
        self, mask: Mask, new: Ints, keep: bool, kept: Ints, excluded: Ints, extent: Extent
    ) -> None:
        """Change `mask` in place. `new` are the (n, 2) points of this click or stroke, and `kept`
        and `excluded` those of earlier ones."""


class Finder(NamedTuple):
    prepare: Callable[[Photo], PreparedFinder]
    memory: Callable[[Photo], int]  # the bytes that preparing takes, besides decoding


FINDERS = {
    "colour": Finder(ByColour, memory_to_prepare),
    "learned": Finder(ByModel, memory_to_encode),
}
DEFAULT_FINDER = "colour"
FINDER_NAMES = OneOf(FINDERS, "model")
