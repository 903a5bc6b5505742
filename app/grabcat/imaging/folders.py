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
    """Yield the files at any depth, sorted by name. Links are followed.

    Hidden files and the `skipped` folder are left out.
    """
    if (real := folder.resolve()) in _above or (_above and real == skipped):
        return  # a link to a parent folder would loop for ever
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    for entry in entries:
        if is_clutter(entry.name):
            continue
        if entry.is_dir():
            yield from files_under(Path(entry), skipped, _above | {real})
        # Broken links are included, so that reading them reports the problem.
        elif entry.is_file() or not Path(entry).exists():
            yield Path(entry)


def is_clutter(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def file_name(stem: str, ending: str, spare: int = 0) -> str:
    """Join `stem` and `ending`, shortening the stem so that the name fits any file system."""
    room = _LONGEST_NAME - len(ending.encode()) - spare
    while len(stem.encode(errors="replace")) > room:
        stem = stem[: min(len(stem) - 1, room)]
    return stem + ending


def unique_names(names: Iterable[PurePath], suffix: str) -> Iterator[PurePath]:
    """Give each name the new suffix, and number any that clash, such as cat.jpg and cat.png."""
    copies: Counter[str] = Counter()
    for name in names:
        first = unique = name.with_name(file_name(name.stem, suffix))
        while copies[_as_compared(unique)]:
            copies[_as_compared(first)] += 1
            unique = name.with_name(file_name(name.stem, f"-{copies[_as_compared(first)]}{suffix}"))
        copies[_as_compared(unique)] += 1
        yield unique


def _as_compared(name: PurePath) -> str:
    """Normalise a name. Windows ignores case, and macOS also ignores how accents are encoded."""
    return unicodedata.normalize("NFC", str(name)).casefold()


def safe_stem(name: str) -> str:
    """Make a user's file name safe for a download, keeping letters and digits of any script."""
    stem = "".join(
        one if unicodedata.category(one)[0] in "LMN" or one in " .()-\u200c\u200d" else "_"
        for one in unicodedata.normalize("NFC", PurePosixPath(name).stem)
    )
    return stem.strip(". ") or "photo"
