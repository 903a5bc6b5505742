"""Finding the files in a folder, and naming new ones."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath, PurePosixPath

from grabcat.runtime.errors import InputError

_LONGEST_NAME = 255  # in bytes


def files_under(
    folder: Path, skipped: Path | None = None, _above: frozenset[Path] = frozenset()
) -> Iterator[Path]:
    """At any depth and through links, by name, without hidden files or the `skipped` folder."""
    if (real := folder.resolve()) in _above or (_above and real == skipped):
        return  # a link that leads back up would never end
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    for entry in entries:
        if is_clutter(entry.name):
            continue
        if entry.is_dir():
            yield from files_under(Path(entry), skipped, _above | {real})
        elif entry.is_file() or not Path(entry).exists():  # a broken link is named when it is read
            yield Path(entry)


def is_clutter(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def file_name(stem: str, ending: str, spare: int = 0) -> str:
    """The stem is cut, between characters, so that the name fits any file system."""
    room = _LONGEST_NAME - len(ending.encode()) - spare
    while len(stem.encode(errors="replace")) > room:
        stem = stem[: min(len(stem) - 1, room)]
    return stem + ending


def unique_names(names: Iterable[PurePath], suffix: str) -> Iterator[PurePath]:
    """Each with the new suffix. cat.jpg and cat.png must not both become cat.png."""
    copies: Counter[str] = Counter()
    for name in names:
        first = unique = name.with_name(file_name(name.stem, suffix))
        while copies[_as_compared(unique)]:
            copies[_as_compared(first)] += 1
            unique = name.with_name(file_name(name.stem, f"-{copies[_as_compared(first)]}{suffix}"))
        copies[_as_compared(unique)] += 1
        yield unique


def _as_compared(name: PurePath) -> str:
    """Windows ignores case, and a Mac also how an accent is written."""
    return unicodedata.normalize("NFC", str(name)).casefold()


def safe_stem(name: str) -> str:
    """Of a name that a user gave, for a download: letters, numbers and marks of any script."""
    stem = "".join(
        one if unicodedata.category(one)[0] in "LMN" or one in " .()-\u200c\u200d" else "_"
        for one in unicodedata.normalize("NFC", PurePosixPath(name).stem)
    )
    return stem.strip(". ") or "photo"
