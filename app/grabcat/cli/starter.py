"""`grabcat starter`."""

import shlex
from pathlib import Path

import click

from grabcat.runtime.assets import ASSETS
from grabcat.runtime.errors import InputError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="mine.py")
def starter(file: Path) -> None:
    """Write FILE, with the homework's four functions for you to fill in."""
    name = shlex.quote(file.name)
    text = (ASSETS / "data/starter.py").read_text(encoding="utf-8")
    try:
        with file.open("x", encoding="utf-8") as output:
            output.write(text.replace("THIS_FILE", name).replace("  # noqa: F401", ""))
    except FileExistsError:
        raise InputError(
            f"{file} exists already, and was left as it is. Name a new file."
        ) from None
    click.echo(
        f"Wrote {file}. Fill in a function, then run: grabcat check {shlex.quote(str(file))}"
    )
