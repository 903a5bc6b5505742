"""`grabcat cutout`."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from PIL import Image

from grabcat.cli.options import model_dir_option
from grabcat.cli.output import check_output, save_picture, tell
from grabcat.cutout.composite import checked_colour
from grabcat.cutout.finish import BLUR, Finish
from grabcat.cutout.selector import MODELS, Hint, Model, Selector
from grabcat.imaging.read import decode_path, image_suffixes, read_image
from grabcat.imaging.write import SUFFIXES
from grabcat.learned.weights import require_weights
from grabcat.runtime.arrays import Mask, Pixels
from grabcat.runtime.errors import GrabCatError, InputError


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
    type=click.Choice(MODELS),
    default="colour",
    show_default=True,
    help="What finds the subject; learned needs the extra of that name.",
)
@model_dir_option
def cutout(
    images: Sequence[Path],
    output: str,
    keep: list[tuple[int, int]],
    exclude: list[tuple[int, int]],
    background: str | None,
    model: Model,
    **finish_fields: str,
) -> None:
    """Cut the subject out of each IMAGE, or of each photo in a folder.

    Without --keep, the subject is guessed.
    """
    finish, backdrop = Finish.model_validate(finish_fields), _read_background(background)
    hints = [Hint([point], True) for point in keep] + [Hint([point], False) for point in exclude]
    targets = _targets(images, output)
    if model == "learned":
        require_weights()  # once, and not again for each photo if it fails
    inputs = {path.resolve() for path in [*targets, Path(background or "")] if path.is_file()}
    messages, failures = [], 0
    shown = sys.stderr.isatty() and len(targets) > 1
    with click.progressbar(
        targets.items(), file=sys.stderr, hidden=not shown, show_pos=True
    ) as bar:
        for source, target in bar:
            try:
                check_output(target, inputs)
                pixels, notices = decode_path(source)
                result = finish.cut(pixels, _select(pixels, hints, model))
                if backdrop is not None:
                    result = finish.stage(pixels, result, backdrop).draw()
                save_picture(Image.fromarray(result), target)
                messages += [f"{source}: {notice}" for notice in notices]
            except GrabCatError as error:
                messages.append(f"{source}: {error}")
                failures += 1
    tell(messages)
    if len(targets) > 1:
        tell([f"{len(targets) - failures} of {len(targets)} photos were cut out into {output}."])
    sys.exit(1 if failures else 0)


def _select(pixels: Pixels, hints: list[Hint], model: Model) -> Mask:
    selector = Selector(pixels, model)
    mask = np.zeros(pixels.shape[:2], bool) if hints and hints[0].keep else selector.guess()
    for index, hint in enumerate(hints):
        selector.spread(mask, hint, hints[:index])
    return mask


def _read_background(text: str | None) -> Pixels | str | None:
    if text is None or Path(text).exists() or Path(text).suffix:
        return read_image(text) if text else None
    if text != BLUR:
        checked_colour(text)
    return text


def _targets(images: Sequence[Path], output: str) -> dict[Path, Path]:
    """Where each photo's result goes."""
    sources = list(dict.fromkeys(path for given in images for path in _photos_in(given)))
    target = Path(output)
    if not sources:
        raise InputError(f"There are no photos in {images[0]}.")
    several = len(sources) > 1 or images[0].is_dir()
    if not (several or target.is_dir() or output.endswith(("/", "\\"))):
        return {sources[0]: target}
    if target.suffix.lower() in SUFFIXES and not target.is_dir():
        raise InputError(f"For several photos the output must be a folder, not {target}.")
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {target}: {error.strerror}.") from error
    # cat.jpg and cat.png must not both become cat.png.
    taken: Counter[str] = Counter()
    targets = {}
    for source in sources:
        name = source.stem
        while taken[name.casefold()]:
            taken[source.stem.casefold()] += 1
            name = f"{source.stem}-{taken[source.stem.casefold()]}"
        taken[name.casefold()] += 1
        targets[source] = target / f"{name}.png"
    return targets


def _photos_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    suffixes = image_suffixes()
    named = (file for file in path.iterdir() if file.suffix.lower() in suffixes)
    return sorted(file for file in named if file.is_file() and not file.name.startswith("."))
