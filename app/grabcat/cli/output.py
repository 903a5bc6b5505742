"""Writing a command's result, and telling the user things beside it."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from grabcat.imaging.write import SUFFIXES, Picture, encode
from grabcat.runtime.errors import InputError
from grabcat.runtime.kernels import announcing_compiles


def check_output(output: Path, inputs: Iterable[Path], suffixes: Iterable[str] = SUFFIXES) -> None:
    """Fail before the work is done, not after."""
    if output.suffix.lower() not in suffixes:
        raise InputError(f"The output's name must end in {', '.join(suffixes)}: {output}")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent}.")
    if output.exists() and any(output.samefile(path) for path in inputs):
        raise InputError(f"{output} is an input, and would be overwritten. Choose another name.")


def save_picture(picture: Picture, output: Path) -> None:
    save_bytes(encode(picture, SUFFIXES[output.suffix.lower()]).content, output)


def save_bytes(content: bytes, output: Path) -> None:
    """The file is replaced whole or not at all."""
    target = output.resolve()  # a link stays a link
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
    """Without a word, the first run of a command would seem stuck."""
    with announcing_compiles(lambda: tell(["Compiling. Later runs skip this wait."])):
        yield


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        click.echo(notice, err=True)
