"""Reading the files of a zip, a folder or an uploaded folder through one interface.

No file is extracted under its own name, so an archive cannot choose where data is written.
"""

import io
import os
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from typing import IO, Any, cast

from grabcat.imaging.folders import files_under
from grabcat.imaging.read import MOST_BYTES, TOO_MANY_BYTES
from grabcat.runtime.errors import ImageError, InputError, TooLargeError

Read = Callable[[], bytes]
Files = dict[str, Read]  # by path, with / between folders; any thread may read

MOST_ZIP_BYTES = 2 * 2**30
MOST_UNPACKED_BYTES = 4 * 2**30
MOST_FILES = 50_000
MOST_LISTING_BYTES = 32 * 2**20
TOO_LARGE = f"The dataset is over the limit of {MOST_ZIP_BYTES // 2**30} GB. Leave some photos out."
TOO_MANY = f"The dataset has over {MOST_FILES:,} files, which is the limit. Leave some out."

_UTF8_FLAG = 0x800
# What zipfile raises on bad data.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)


@contextmanager
def open_files(path: Path) -> Iterator[Files]:
    """The files of a folder or a zip on this machine."""
    if path.is_dir():
        yield _folder_files(path)
        return
    with path.open("rb") as file:
        yield zip_files(file)


def zip_files(file: IO[bytes]) -> Files:
    if file.seek(0, os.SEEK_END) > MOST_ZIP_BYTES:
        raise TooLargeError(TOO_LARGE)
    watched = _WatchedWhileListing(file)
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], watched))
    except _ZIP_ERRORS as error:
        raise InputError("The file is not a zip, or is cut short. Zip the folder again.") from error
    watched.listing = False
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    if len(members) > MOST_FILES:
        raise TooLargeError(TOO_MANY)
    if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
        raise TooLargeError(
            f"The zip unpacks to over {MOST_UNPACKED_BYTES // 2**30} GB, which is the limit."
        )
    return {_path(_name_of(member)): partial(_unzip, archive, member) for member in members}


def joined_files(file: IO[bytes], listing: Sequence[tuple[str, int]]) -> Files:
    """Split an uploaded folder, which the page sends as all its files joined together.

    `listing` has each file's path and size.
    """
    if len(listing) > MOST_FILES:
        raise TooLargeError(TOO_MANY)
    starts = [0, *accumulate(size for _, size in listing)]
    if starts.pop() != file.seek(0, os.SEEK_END):
        raise InputError("The folder did not arrive whole. Choose it again.")

    turn = threading.Lock()

    def read(start: int, size: int) -> bytes:
        _check_size(size)
        with turn:
            file.seek(start)
            return file.read(size)

    entries = zip(listing, starts, strict=True)
    return {_path(name): partial(read, start, size) for (name, size), start in entries}


def read_file(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise ImageError(f"The file cannot be opened: {error.strerror}.") from error


def _folder_files(root: Path) -> Files:
    paths = list(islice(files_under(root), MOST_FILES + 1))
    if len(paths) > MOST_FILES:
        raise TooLargeError(TOO_MANY)
    return {_path(str(path.relative_to(root))): partial(read_file, path) for path in paths}


def _name_of(member: zipfile.ZipInfo) -> str:
    """Decode a member's name. Zips from macOS and Linux often use UTF-8 but lack its flag."""
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _path(name: str) -> str:
    return name.encode(errors="replace").decode().replace("\\", "/")


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    _check_size(member.file_size)
    if member.flag_bits & 1:
        raise ImageError("The file has a password. Zip it again without one.")
    # With other compression methods, zipfile may unpack more than the size that the zip declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ImageError("The file is packed in an unusual way. Zip it again with Deflate.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _ZIP_ERRORS as error:
        raise ImageError("The file is damaged inside the zip. Zip it again.") from error


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise TooLargeError(TOO_MANY_BYTES)


class _WatchedWhileListing(io.RawIOBase):
    """Refuses a huge zip directory, because zipfile parses all of it before files can be
    counted."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.listing = file, True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def read(self, size: int = -1) -> Any:
        if self.listing and size > MOST_LISTING_BYTES:
            raise TooLargeError(TOO_MANY)
        return self._file.read(size)
