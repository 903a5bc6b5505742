"""Telling photos, masks and backgrounds apart by their paths, and pairing them by name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from grabcat.imaging.folders import is_clutter
from grabcat.imaging.read import image_suffixes

_JPEG = (".jpg", ".jpeg", ".jfif")
_LOSSLESS = (".png", ".bmp", ".gif", ".tif", ".tiff")

_MASK = r"(?:gt|mask|ground[ _-]?truth|truth|trimap|label|annotation|seg|segmentation|alpha)s?"
_MASK_AFFIX = re.compile(rf"[ _.-]{_MASK}$|^{_MASK}[ _-]")
_PHOTO_AFFIX = re.compile(r"[ _.-](?:img|image|photo|rgb)$|^(?:img|image|photo)[ _-]")
_FOLDERS = {
    "mask": re.compile(rf"(?:.*[ _-])?{_MASK}(?:[ _-].*|class|object)?"),
    "background": re.compile(r"backgrounds?"),
    "photo": re.compile(r"(?:.*[ _-]|jpeg)?(?:img|image|photo|picture)s?"),
}
# Each mask is compared with at most this many photos of the same name, to keep pairing fast..
_MOST_NAMESAKES = 100


class Pairing(NamedTuple):
    pairs: list[tuple[str, str]]  # photo and mask
    backgrounds: list[str]
    unpaired: dict[str, str]  # path and reason


def pair_up(paths: Iterable[str]) -> Pairing:
    pictures = sorted(filter(_is_picture, paths), key=lambda path: (path.casefold(), path))
    roles = {path: _role(path) for path in pictures}
    if not (pairs := _match(roles)):
        # Nothing is named as a mask, so try cat.png as the mask of cat.jpg.
        plain = {path: "mask" if _suffix(path) in _LOSSLESS else "photo" for path in pictures}
        if pairs := _match(plain):
            roles = plain
    used = {*pairs, *pairs.values()}
    reasons = {
        "photo": "No mask has this name.",
        "mask": "No photo has this name, or the photo has another mask.",
    }
    return Pairing(
        [(path, pairs[path]) for path in pictures if path in pairs],
        [path for path in pictures if roles[path] == "background"],
        {
            path: reasons[role]
            for path, role in roles.items()
            if role in reasons and path not in used
        },
    )


def names_of_mask(path: str) -> list[str]:
    """The names that the mask's photo may have, with the most likely first."""
    return [plain_name(path), _MASK_AFFIX.sub("", plain_name(path), count=1)]


def _match(roles: dict[str, str]) -> dict[str, str]:
    photos: dict[str, list[str]] = defaultdict(list)
    for path, role in roles.items():
        if role == "photo":
            for name in {plain_name(path), _PHOTO_AFFIX.sub("", plain_name(path))}:
                photos[name].append(path)
    candidates = [
        (rank, _distance(photo, mask), photo, mask)
        for mask, role in roles.items()
        if role == "mask"
        for rank, name in enumerate(names_of_mask(mask))
        for photo in photos[name][:_MOST_NAMESAKES]
    ]
    pairs: dict[str, str] = {}
    taken = set()
    for *_, photo, mask in sorted(candidates):
        if photo not in pairs and mask not in taken:
            pairs[photo] = mask
            taken.add(mask)
    return pairs


def _distance(photo: str, mask: str) -> tuple[int, int]:
    """A sort key that is smallest for the best match.

    Paths that start with the same folders come first. Next come paths that end with the same
    folders, as imgs/train and gt/train do.
    """
    one, other = photo.split("/")[:-1], mask.split("/")[:-1]
    return -_alike_at_start(one, other), -_alike_at_start(one[::-1], other[::-1])


def _alike_at_start(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _role(path: str) -> str:
    folders = reversed(path.casefold().split("/")[:-1])
    named = (role for name in folders for role, rule in _FOLDERS.items() if rule.fullmatch(name))
    role = next(named, "photo")
    # A JPEG in a photo folder is a photo, even with a name such as face_mask.jpg.
    if role == "photo" and _MASK_AFFIX.search(plain_name(path)):
        among_photos = _FOLDERS["photo"].fullmatch(PurePosixPath(path).parent.name.casefold())
        return "photo" if among_photos and _suffix(path) in _JPEG else "mask"
    return role


def _is_picture(path: str) -> bool:
    return _suffix(path) in image_suffixes() and not any(map(is_clutter, path.split("/")))


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def plain_name(path: str) -> str:
    """The lower-case file name without image extensions. A mask may have two, as in cat.jpg.png."""
    stem = PurePosixPath(path).stem
    if _suffix(stem) in image_suffixes():
        stem = PurePosixPath(stem).stem
    return unicodedata.normalize("NFC", stem).casefold()
