"""Checking a dataset's pairs before any is scored."""

import hashlib
import io
import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple

from grabcat.imaging.pixels import Size
from grabcat.imaging.read import pixel_count, upright_size
from grabcat.runtime.errors import GrabCatError, ImageError, InputError
from grabcat.runtime.parallel import THREADS, parallel_map
from grabcat.scoring.datasets.masks import MOST_VALUES, Meaning, guess_meaning, read_mask
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.pairing import pair_up
from grabcat.scoring.datasets.sources import Files

Progress = Callable[[float], object]  # is told the share that is done

SURVEY_MEMORY = 256 * 2**20  # small masks are read side by side, and a huge one alone
_BYTES_PER_PIXEL = 10
_NO_PAIRS = (
    "No photo with a usable mask was found. Put photos in a folder such as imgs or images and "
    "masks of the same names in gt or masks, or name masks like cat_mask.png."
)


@dataclass
class Survey:
    pairs: list[Pair] = field(default_factory=list)
    backgrounds: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # path and reason
    meaning: Meaning = field(default_factory=dict)  # every pair holds this same one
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
    """What a usable pair holds; or else which of its files are left out, and why."""
    failures: dict[str, str] = {}
    with noting_failure(failures, photo_path):
        photo_bytes = files[photo_path]()
        size = upright_size(io.BytesIO(photo_bytes))
    with noting_failure(failures, mask_path):
        mask_bytes = files[mask_path]()
        huge = _BYTES_PER_PIXEL * pixel_count(io.BytesIO(mask_bytes)) > SURVEY_MEMORY / THREADS
        with one_at_a_time if huge else nullcontext():
            mask = read_mask(mask_bytes)
    if failures:
        return failures
    if Size.of(mask.codes) != size:
        return {mask_path: f"The mask is {Size.of(mask.codes)}, but {photo_path} is {size}."}
    digest = hashlib.sha256(photo_bytes + mask_bytes).digest()
    return _Checked(size, digest, frozenset(mask.values.values()), mask.border_value())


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
        found.doubt = "The foreground would run round the frame, so the masks may be inverted."


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]
