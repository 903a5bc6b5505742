"""Reading a command's input, writing its result, and printing notices to standard error."""

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from grabcat.imaging.headers import Dpi
from grabcat.imaging.read import Decoded, decode, opened
from grabcat.imaging.write import SUFFIXES, Picture, encode
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import announcing_compiles

STANDARD = Path("-")  # standard input or output
FileId = tuple[int, int]


def read_input(path: Path) -> Decoded:
    return decode(opened(sys.stdin.buffer if path == STANDARD else path))


def file_ids(paths: Iterable[Path]) -> set[FileId]:
    """The device and inode of each path that exists. Links to one file have the same id."""
    ids = set()
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            ids.add((status.st_dev, status.st_ino))
    return ids


def suffix_of(output: Path) -> str:
    return ".png" if output == STANDARD else output.suffix.lower()


def check_output(output: Path, inputs: set[FileId], suffixes: Iterable[str] = SUFFIXES) -> None:
    """Refuse an unusable output path before the slow work starts."""
    if output == STANDARD:
        if sys.stdout.isatty():
            raise InputError("A picture cannot be shown in a terminal. Use a pipe, or name a file.")
        return
    if suffix_of(output) not in suffixes:
        raise InputError(f"The output's name must end in {', '.join(suffixes)}: {output}")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent}.")
    if file_ids([output]) & inputs:
        raise InputError(f"{output} is an input, and would be overwritten. Choose another name.")


def save_picture(picture: Picture, output: Path, dpi: Dpi | None, piped: str = ".png") -> None:
    """`piped` is the suffix that chooses the format when `output` is standard output."""
    suffix = piped if output == STANDARD else suffix_of(output)
    save_bytes(encode(picture, SUFFIXES[suffix], dpi).content, output)


def save_bytes(content: bytes, output: Path) -> None:
    """Write the file atomically, so that a failure never leaves half a file."""
    if output == STANDARD:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    target = output.resolve()  # write through a symbolic link, and keep the link
    part = target.with_name(f".grabcat-{secrets.token_hex(6)}.part")
    try:
        try:
            part.write_bytes(content)
            if target.is_file():
                if not os.access(target, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                shutil.copymode(target, part)
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error


@contextmanager
def explaining_compiles() -> Iterator[None]:
    """Print a notice when kernels are being compiled, or the first run would seem stuck."""
    with announcing_compiles(lambda: tell(["Compiling. Later runs skip this wait."])):
        yield


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        click.echo(notice, err=True)
