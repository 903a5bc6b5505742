"""`grabcat cutout`."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from grabcat.cli.options import Command, model_dir_option
from grabcat.cli.output import (
    STANDARD,
    FileId,
    check_output,
    explaining_compiles,
    file_ids,
    read_input,
    save_picture,
    tell,
)
from grabcat.cli.targets import targets_for
from grabcat.compose.finish import LOOKS, Finish
from grabcat.imaging.photo import Photo
from grabcat.imaging.read import pixel_count
from grabcat.imaging.write import SUFFIXES
from grabcat.models.weights import DINOV2, SAM, ModelError, Weights, require_weights
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.errors import GrabCatError, InputError
from grabcat.runtime.parallel import as_finished
from grabcat.runtime.scheduler import Priority, Scheduler
from grabcat.selection.finders import BEST_FINDER, FINDERS, OFFLINE_FINDER
from grabcat.selection.guessing import guess_subject
from grabcat.selection.hints import Hint
from grabcat.selection.selector import Selector
from grabcat.studio.cut_out import chosen_finish, finished

# Photos are cut out in parallel while their estimated memory fits in _MEMORY.
_MEMORY, _BYTES_PER_PIXEL = 2 * 2**30, 30
_DOUBT = "The subject is not clear, so the cut-out may be wrong. Point at it with --keep X,Y."


class _Outcome(NamedTuple):
    saved: bool
    messages: list[str]
    doubtful: bool = False


def _points(
    _context: click.Context, _option: click.Parameter, texts: Sequence[str]
) -> list[tuple[int, int]]:
    try:
        return [(int(x), int(y)) for x, y in (text.split(",") for text in texts)]
    except ValueError:
        raise click.BadParameter("a point is two whole numbers, such as 120,85.") from None


def _finish_option(flag: str, **options: Any) -> Callable[[Command], Command]:
    field = Finish.model_fields[flag.split("/")[0].removeprefix("--").replace("-", "_")]
    return click.option(flag, default=None, help=field.description, **options)


@click.command()
@click.argument("images", nargs=-1, required=True, type=Path, metavar="IMAGE...")
@click.option(
    "-o", "--output", required=True, help="The file to write, or a folder for several photos."
)
@click.option("--keep", multiple=True, callback=_points, metavar="X,Y", help="A point to keep.")
@click.option(
    "--exclude", multiple=True, callback=_points, metavar="X,Y", help="A point to remove."
)
@click.option(
    "--look",
    type=click.Choice(list(LOOKS)),
    default="plain",
    help="A preset for the options below.",
)
@click.option(
    "--background", metavar="IMAGE", help="A picture, a colour such as #fff, blur or none."
)
@click.option("--edges", type=click.Choice(["soft", "hard"]), help="[default: soft]")
@click.option(
    "--frame",
    type=click.Choice(["background", "photo"]),
    help="With a background picture, which of the two sets the shape.  [default: background]",
)
@_finish_option("--canvas", metavar="1000x800|4:5|subject")
@_finish_option("--margin", type=float)
@_finish_option("--portrait/--no-portrait")
@_finish_option("--round/--no-round")
@_finish_option("--shadow/--no-shadow")
@_finish_option("--outline", type=float)
@_finish_option("--outline-colour", metavar="COLOUR")
@_finish_option("--zoom", type=float)
@_finish_option("--shift", type=(float, float))
@click.option("--mask", "as_mask", is_flag=True, help="Save the black and white mask instead.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["png", "jpg", "webp"]),
    help="The file format, for a folder or standard output.  [default: png]",
)
@click.option("--skip-done", is_flag=True, help="Skip photos that already have a result.")
@click.option(
    "--model",
    type=click.Choice(list(FINDERS)),
    help="The subject finder.  [default: learned, or colour if the download fails]",
)
@model_dir_option
@explaining_compiles()
def cutout(
    images: Sequence[Path],
    output: str,
    keep: list[tuple[int, int]],
    exclude: list[tuple[int, int]],
    look: str,
    background: str | None,
    as_mask: bool,
    format_name: str | None,
    skip_done: bool,
    model: str | None,
    models: ModelSource,
    **finish_fields: object,
) -> None:
    """Cut the subject out of each IMAGE, or of each photo in a folder and its sub-folders.

    Without --keep, GrabCat guesses the subject. Use - as a file name for standard input or output.
    """
    given = {name: value for name, value in finish_fields.items() if value is not None}
    picture = read_input(STANDARD).pixels if background == "-" else background or None
    finish, backdrop = chosen_finish(look, given, picture)
    hints = [Hint([point], True) for point in keep] + [Hint([point], False) for point in exclude]
    suffix = f".{format_name or 'png'}"
    targets = targets_for(images, output, suffix)
    for target in targets.values() if format_name else []:
        if target != STANDARD and SUFFIXES.get(target.suffix.lower()) != SUFFIXES[suffix]:
            raise InputError(f"With --format {format_name}, the output's name ends in {suffix}.")
    inputs = file_ids([*targets, Path(background or "")])
    if skip_done and (done := _done(targets, inputs)):
        tell([f"{len(done)} of {len(targets)} photos were done already."])
        if not (targets := {one: targets[one] for one in targets if one not in done}):
            return
    # Download the models once, before the photos are cut out in parallel.
    guesser = clicker = model or BEST_FINDER
    if not keep:
        guesser = _usable_finder(guesser, DINOV2, models, may_fall_back=True)
    if hints:
        clicker = _usable_finder(clicker, SAM, models, may_fall_back=not model)

    def cut(source: Path) -> _Outcome:
        try:
            check_output(targets[source], inputs)
            pixels, notices, dpi = read_input(source)
            photo, mask = Photo.of(pixels, models), np.zeros(pixels.shape[:2], bool)
            guess = None if keep else guess_subject(photo, guesser)
            if guess:
                mask = guess.mask
                notices = [*notices, *filter(None, [guess.excuse])]
            if hints:
                Selector(photo, clicker).spread_each(mask, hints)
            result = mask * np.uint8(255) if as_mask else finished(pixels, mask, finish, backdrop)
            save_picture(result, targets[source], dpi, suffix)
            return _Outcome(True, notices, doubtful=bool(guess and guess.doubtful))
        except GrabCatError as error:
            return _Outcome(False, [str(error)])

    hidden = not sys.stderr.isatty() or len(targets) == 1
    with closing(Scheduler(_MEMORY)) as scheduler:

        def submit(source: Path) -> Future[_Outcome]:
            return scheduler.submit(
                partial(cut, source), memory=_memory_for(source), priority=Priority.BATCH
            )

        each = as_finished(submit, targets)
        with click.progressbar(
            each, len(targets), file=sys.stderr, hidden=hidden, show_pos=True
        ) as bar:
            outcomes = dict(bar)
    tell(f"{source}: {text}" for source in targets for text in outcomes[source].messages)
    saved = sum(outcome.saved for outcome in outcomes.values())
    doubtful = [source for source in targets if outcomes[source].doubtful]
    tell(f"{source}: {_DOUBT}" for source in doubtful)
    if len(targets) > 1:
        to_check = f" Check the {len(doubtful)} whose subject was not clear." if doubtful else ""
        tell([f"{saved} of {len(targets)} photos were cut out into {output}.{to_check}"])
    sys.exit(0 if saved == len(targets) else 1)


def _memory_for(source: Path) -> int:
    with suppress(GrabCatError, OSError):  # the job reports a bad file
        if source.is_file():  # a pipe can be read only once
            with source.open("rb") as file:
                return _BYTES_PER_PIXEL * pixel_count(file)
    return 0


def _usable_finder(wanted: str, weights: Weights, models: ModelSource, may_fall_back: bool) -> str:
    """Download the finder's weights if it needs them. Return it, or the colour finder."""
    if wanted == BEST_FINDER:
        try:
            require_weights(weights, models)
        except ModelError as error:
            if not may_fall_back:
                raise
            tell([f"{error} Selecting by colour alone, so check the results."])
            return OFFLINE_FINDER
    return wanted


def _done(targets: dict[Path, Path], inputs: set[FileId]) -> set[Path]:
    """The photos whose result exists and is at least as new as the photo.

    Results are written atomically, so an existing file is always complete.
    """
    return {
        source
        for source, target in targets.items()
        if STANDARD not in (source, target)
        and source.is_file()
        and file_ids([target]) - inputs
        and target.stat().st_mtime >= source.stat().st_mtime
    }
