"""`grabcat cutout`."""

import sys
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from grabcat.cli.options import model_dir_option
from grabcat.cli.output import (
    check_output,
    explaining_compiles,
    file_ids,
    read_input,
    save_picture,
    tell,
)
from grabcat.cli.targets import targets_for
from grabcat.compose.background import BLUR
from grabcat.compose.composite import checked_colour, is_colour
from grabcat.compose.finish import Finish
from grabcat.compose.scene import Outline
from grabcat.imaging.photo import Photo
from grabcat.imaging.read import pixel_count
from grabcat.models.weights import DINOV2, SAM, ModelError, Weights, require_weights
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.errors import GrabCatError
from grabcat.runtime.parallel import as_finished
from grabcat.runtime.scheduler import Priority, Scheduler
from grabcat.selection.finders import BEST_FINDER, FINDERS, OFFLINE_FINDER
from grabcat.selection.guessing import guess_subject
from grabcat.selection.hints import Hint
from grabcat.selection.selector import Selector

# Photos are cut out side by side as far as they fit in this.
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


@click.command()
@click.argument("images", nargs=-1, required=True, type=Path, metavar="IMAGE...")
@click.option("-o", "--output", required=True, help="A file; for several photos, a folder.")
@click.option("--keep", multiple=True, callback=_points, metavar="X,Y", help="A point to keep.")
@click.option("--exclude", multiple=True, callback=_points, metavar="X,Y", help="One to remove.")
@click.option("--background", metavar="IMAGE", help="A picture, a colour such as #fff, or blur.")
@click.option("--edges", type=click.Choice(["soft", "hard"]), default="soft", show_default=True)
@click.option(
    "--frame",
    type=click.Choice(["background", "photo"]),
    default="background",
    show_default=True,
    help="Whose shape the result takes on a picture.",
)
@click.option(
    "--model",
    type=click.Choice(list(FINDERS)),
    help="What finds the subject.  [default: learned; colour if that cannot be downloaded]",
)
@model_dir_option
@explaining_compiles()
def cutout(
    images: Sequence[Path],
    output: str,
    keep: list[tuple[int, int]],
    exclude: list[tuple[int, int]],
    background: str | None,
    model: str | None,
    models: ModelSource,
    **finish_fields: str,
) -> None:
    """Cut the subject out of each IMAGE, or of each photo in a folder and its sub-folders.

    Without --keep, the subject is guessed. A - stands for standard input or output.
    """
    finish, backdrop = Finish.model_validate(finish_fields), _read_background(background)
    hints = [Hint([point], True) for point in keep] + [Hint([point], False) for point in exclude]
    targets = targets_for(images, output)
    guesser, clicker = _finders(model, models, guessing=not keep, clicking=bool(hints))
    inputs = file_ids([*targets, Path(background or "")])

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
            result = finish.cut(pixels, mask)
            if backdrop is not None:
                result = finish.stage(pixels, result, Outline.of(mask), backdrop).draw()
            save_picture(result, targets[source], dpi)
            return _Outcome(True, notices, doubtful=bool(guess and guess.doubtful))
        except GrabCatError as error:
            return _Outcome(False, [str(error)])

    hidden = not sys.stderr.isatty() or len(targets) == 1
    with closing(Scheduler(_MEMORY)) as scheduler:

        def submit(source: Path) -> Future[_Outcome]:
            return scheduler.submit(
                partial(cut, source), memory=_memory_for(source), priority=Priority.BATCH
            )

        finished = as_finished(submit, targets)
        with click.progressbar(
            finished, len(targets), file=sys.stderr, hidden=hidden, show_pos=True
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


def _finders(
    asked: str | None, models: ModelSource, guessing: bool, clicking: bool
) -> tuple[str, str]:
    """Those for the guess and for the points. Downloads happen here, ahead of the photos."""

    def finder(weights: Weights, needed: bool, insisting: bool) -> str:
        if needed and (asked or BEST_FINDER) == BEST_FINDER:
            try:
                require_weights(weights, models)
            except ModelError as error:
                if insisting:
                    raise
                tell([f"{error} Going by colour alone, so check the results."])
                return OFFLINE_FINDER
        return asked or BEST_FINDER

    return finder(DINOV2, guessing, False), finder(SAM, clicking, insisting=bool(asked))


def _read_background(text: str | None) -> Pixels | str | None:
    if not text or text == BLUR:
        return text or None
    if text == "-" or not is_colour(text):
        return read_input(Path(text)).pixels
    checked_colour(text)
    return text
