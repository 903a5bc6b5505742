"""Checking a dataset's pairs before any is scored."""

import hashlib
import io
import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from grabcat.imaging.headers import ON_ITS_SIDE, orientation_of
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import check_whole, decode, open_image, pixel_count, upright, upright_size
from grabcat.imaging.resize import resize_nearest, resize_smoothly
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.errors import GrabCatError, ImageError, InputError
from grabcat.runtime.parallel import THREADS, parallel_map
from grabcat.scoring.datasets.masks import MOST_VALUES, CodedMask, Meaning, guess_meaning, read_mask
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.pairing import pair_up
from grabcat.scoring.datasets.sources import Files

Progress = Callable[[float], object]  # called with the fraction that is done

SURVEY_MEMORY = 256 * 2**20  # small masks are read in parallel, and huge ones one at a time
_BYTES_PER_PIXEL = 10
_COMPARED_SIDE = 400
_UNTURNED = (
    "The photo's EXIF data turns or mirrors it, and the mask seems to ignore that. Turn the mask "
    "to match the photo as a viewer shows it."
)
_NO_PAIRS = (
    "No photo with a usable mask was found. Put photos in a folder such as imgs or images and "
    "masks of the same names in gt or masks, or name masks like cat_mask.png."
)


@dataclass
class Survey:
    pairs: list[Pair] = field(default_factory=list)
    backgrounds: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # path and reason
    meaning: Meaning = field(default_factory=dict)  # all the pairs share this one dictionary
    doubt: str = ""  # why the meaning must be confirmed, if it must


class _Checked(NamedTuple):
    size: Size
    digest: bytes  # of the photo and its mask
    values: frozenset[str]
    border_value: str


def survey(files: Files, progress: Progress = lambda _: None) -> Survey:
    pairing = pair_up(files)
    found = Survey(backgrounds=pairing.backgrounds, left_out=pairing.unpaired)
    first_copies: dict[bytes, str] = {}
    usable = []
    checks = _check_all(files, pairing.pairs, progress)
    for (photo, mask), check in zip(pairing.pairs, checks, strict=True):
        if not isinstance(check, _Checked):
            found.left_out |= check
            continue
        first, name = first_copies.setdefault(check.digest, photo), _base_name(photo)
        if first != photo and _base_name(first) == name:
            found.left_out[photo] = f"This and its mask are copies of {first} and its mask."
            continue
        usable.append(check)
        found.pairs.append(Pair(name, check.size, files[photo], files[mask], found.meaning))
    if not usable:
        reasons = [f"{path}: {reason}" for path, reason in found.left_out.items()]
        raise InputError(" ".join([_NO_PAIRS, *reasons[-3:]]))
    _settle_meaning(found, usable)
    return found


def _check_all(
    files: Files, pairs: list[tuple[str, str]], progress: Progress
) -> list[_Checked | dict[str, str]]:
    one_at_a_time, begun = threading.Lock(), itertools.count(1)

    def check(paths: tuple[str, str]) -> _Checked | dict[str, str]:
        progress(next(begun) / len(pairs))
        return _check(files, one_at_a_time, *paths)

    return parallel_map(check, pairs)


def _check(
    files: Files, one_at_a_time: AbstractContextManager[object], photo_path: str, mask_path: str
) -> _Checked | dict[str, str]:
    """Describe a usable pair. For an unusable one, return the reason for each bad file."""
    failures: dict[str, str] = {}
    with noting_failure(failures, photo_path):
        photo_bytes = files[photo_path]()
        header = open_image(io.BytesIO(photo_bytes))
        size, orientation = upright_size(header), orientation_of(header)
        with _turn(size.pixels, one_at_a_time):
            check_whole(photo_bytes)
    with noting_failure(failures, mask_path):
        mask_bytes = files[mask_path]()
        with _turn(pixel_count(io.BytesIO(mask_bytes)), one_at_a_time):
            mask = read_mask(io.BytesIO(mask_bytes))
    if failures:
        return failures
    if Size.of(mask.codes) != size:
        hint = f" {_UNTURNED}" if orientation in ON_ITS_SIDE and mask.codes.shape == size else ""
        return {mask_path: f"The mask is {Size.of(mask.codes)}, but {photo_path} is {size}.{hint}"}
    if len(mask.values) == 1:
        return {mask_path: f"The mask is blank: every pixel is {min(mask.value_set)}."}
    if orientation in range(2, 9):
        with _turn(size.pixels, one_at_a_time), noting_failure(failures, mask_path):
            _check_turned_alike(decode(io.BytesIO(photo_bytes)).pixels, mask, orientation)
    digest = hashlib.sha256(photo_bytes + mask_bytes).digest()
    return failures or _Checked(size, digest, mask.value_set, mask.border_value())


def _turn(
    pixels: int, one_at_a_time: AbstractContextManager[object]
) -> AbstractContextManager[object]:
    return one_at_a_time if _BYTES_PER_PIXEL * pixels > SURVEY_MEMORY / THREADS else nullcontext()


def _check_turned_alike(photo: Pixels, mask: CodedMask, orientation: object) -> None:
    """Refuse a mask that ignores its photo's EXIF orientation, as some labelling tools do.

    The sign of this is that its outline follows the photo's edges better after the same rotation.
    """
    size = Size.of(photo).within(_COMPARED_SIDE)
    codes, window = resize_nearest(mask.codes, size), np.ones((3, 3), np.uint8)
    turned = upright(codes.copy(), orientation)
    if turned.shape != codes.shape:
        return
    contrast = cv2.morphologyEx(resize_smoothly(photo, size), cv2.MORPH_GRADIENT, window).max(
        axis=2
    )
    as_given, as_turned = (
        contrast[cv2.morphologyEx(one, cv2.MORPH_GRADIENT, window) > 0].sum(dtype=np.int64)
        for one in (codes, turned)
    )
    if as_turned > as_given:
        raise ImageError(f"The mask does not follow its photo. {_UNTURNED}")


@contextmanager
def noting_failure(left_out: dict[str, str], path: str) -> Iterator[None]:
    try:
        yield
    except GrabCatError as error:
        left_out[path] = str(error)


def _settle_meaning(found: Survey, checks: list[_Checked]) -> None:
    meaning, sure = guess_meaning({check.values for check in checks})
    if len(meaning) > 10 * MOST_VALUES:
        raise ImageError(f"The masks hold {len(meaning)} colours. Save them in black and white.")
    found.meaning.update(meaning)
    framed = sum(meaning[check.border_value] == "foreground" for check in checks)
    if not sure:
        found.doubt = "The masks' values could be read in more than one way."
    elif framed > 0.75 * len(checks):
        found.doubt = (
            "The foreground covers most of the images' borders, so the masks may be inverted."
        )


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]
