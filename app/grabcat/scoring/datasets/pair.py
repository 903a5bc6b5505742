"""A photo and its true mask."""

import io
from dataclasses import dataclass, field

from grabcat.imaging.pixels import Size
from grabcat.imaging.read import decode
from grabcat.runtime.arrays import Pixels
from grabcat.scoring.datasets.masks import Meaning, read_mask
from grabcat.scoring.datasets.sources import Read


@dataclass(frozen=True)
class Pair:
    """Neither file is read until it is needed."""

    name: str
    size: Size
    photo: Read = field(compare=False)
    mask: Read = field(compare=False)
    meaning: Meaning = field(compare=False)
    id: str = ""  # if it is stored
    # The file id of a mask made in the studio, if it replaces the original.
    drawn: str | None = None

    def pixels(self) -> Pixels:
        return decode(io.BytesIO(self.photo()), stored=True).pixels

    def truth(self) -> Pixels:
        return read_mask(io.BytesIO(self.mask())).truth(self.meaning)
