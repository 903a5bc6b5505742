"""Checking a dataset's pairs before any is scored."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from PIL import ExifTags

from grabcat.evaluation.datasets.masks import MOST_VALUES, Meaning, guess_meaning, read_mask
from grabcat.evaluation.datasets.pairing import pair_up
from grabcat.evaluation.datasets.sources import Files, Read
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import decode, open_image
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.errors import GrabCatError, ImageError, InputError

_NO_PAIRS = (
    "No photo with a usable mask was found. Put photos in a folder such as imgs or images and "
    "masks of the same names in gt or masks, or name masks like cat_mask.png."
)


@dataclass(frozen=True)
class Example:
    """A photo and its true mask, neither read until it is needed."""

    name: str
    size: Size
    photo: Read
    mask: Read
    meaning: Meaning

    def pixels(self) -> Pixels:
        return decode(io.BytesIO(self.photo())).pixels

    def truth(self) -> Pixels:
        return read_mask(self.mask()).truth(self.meaning)


@dataclass
class Survey:
    examples: list[Example] = field(default_factory=list)
    backgrounds: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # path and reason
    meaning: Meaning = field(default_factory=dict)  # every example holds this same one
    doubt: str = ""  # why the meaning must be confirmed, if it must


def survey(files: Files) -> Survey:
    pairing = pair_up(files)
    found = Survey(backgrounds=pairing.backgrounds, left_out=pairing.unpaired)
    value_sets: set[frozenset[str]] = set()
    borders: Counter[str] = Counter()
    first_copies: dict[bytes, str] = {}
    for photo_path, mask_path in pairing.pairs:
        check_cancelled()
        size = mask = None
        with noting_failure(found.left_out, photo_path):
            photo_bytes = files[photo_path]()
            size = _upright_size(photo_bytes)
        with noting_failure(found.left_out, mask_path):
            mask_bytes = files[mask_path]()
            mask = read_mask(mask_bytes)
        if size is None or mask is None:
            continue
        digest = hashlib.sha256(photo_bytes + mask_bytes).digest()
        if Size.of(mask.codes) != size:
            sizes = f"The mask is {Size.of(mask.codes)}, but {photo_path} is {size}."
            found.left_out[mask_path] = sizes
        elif (first := first_copies.setdefault(digest, photo_path)) != photo_path and (
            _base_name(first) == _base_name(photo_path)
        ):
            found.left_out[photo_path] = f"This and its mask are copies of {first} and its mask."
        else:
            value_sets.add(frozenset(mask.values.values()))
            borders[mask.border_value()] += 1
            reads = files[photo_path], files[mask_path]
            found.examples.append(Example(_base_name(photo_path), size, *reads, found.meaning))
    if not found.examples:
        reasons = [f"{path}: {reason}" for path, reason in found.left_out.items()]
        raise InputError(" ".join([_NO_PAIRS, *reasons[-3:]]))
    _settle_meaning(found, value_sets, borders)
    return found


@contextmanager
def noting_failure(left_out: dict[str, str], path: str) -> Iterator[None]:
    try:
        yield
    except GrabCatError as error:
        left_out[path] = str(error)


def _settle_meaning(found: Survey, value_sets: set[frozenset[str]], borders: Counter[str]) -> None:
    meaning, sure = guess_meaning(value_sets)
    if len(meaning) > 10 * MOST_VALUES:
        raise ImageError(f"The masks hold {len(meaning)} colours. Save them in black and white.")
    found.meaning.update(meaning)
    framed = sum(count for value, count in borders.items() if meaning[value] == "foreground")
    if not sure:
        found.doubt = "The masks' values could be read in more than one way."
    elif framed > 0.75 * borders.total():
        found.doubt = "The foreground would run round the frame, so the masks may be inverted."


def _upright_size(content: bytes) -> Size:
    image = open_image(io.BytesIO(content))
    with suppress(Exception):  # cameras botch their tags; the sweep reports a damaged photo
        if image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
            return Size(image.height, image.width)
    return Size(*image.size)


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]
