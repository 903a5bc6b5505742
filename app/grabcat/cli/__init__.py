"""The `grabcat` command."""

import gc
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click
from PIL import Image

from grabcat.runtime.errors import GrabCatError

COMMANDS = {
    "serve": "Start the web application.",
    "segment": "Segment a photo and save a view of the result.",
    "cutout": "Cut the subject out of photos.",
    "quantize": "Reduce a picture to k colours.",
    "starter": "Write the homework's four functions, for you to fill in.",
    "check": "Check your own functions, and explain what is wrong.",
    "evaluate": "Score settings against true masks.",
    "reproduce": "Make a write-up's figures, tables and plots again.",
}


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Pause the garbage collector during imports.

    Imported objects are never freed, so scanning them only slows the start.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


class _Commands(click.Group):
    """Imports only the command that is run, and runs `serve` if none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        with _without_collecting():
            command: click.Command = getattr(import_module(f"grabcat.cli.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("--help", "-h", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except GrabCatError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click handles this without a message
        except OSError as error:
            raise click.ClickException(
                f"{error.filename or 'A file'}: {error.strerror}."
            ) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="grabcat")
def main() -> None:
    """Segment photos by clustering. With no command, starts the web application."""
    # GrabCat refuses oversized images with its own message, so Pillow's warning is not needed.
    warnings.simplefilter("ignore", Image.DecompressionBombWarning)
