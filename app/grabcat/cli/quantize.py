"""`grabcat quantize`."""

from pathlib import Path

import click

from grabcat.cli.options import INPUT_FILE
from grabcat.cli.output import (
    STANDARD,
    check_output,
    explaining_compiles,
    file_ids,
    read_input,
    save_bytes,
    suffix_of,
    tell,
)
from grabcat.clustering.seeding import INITS, Init
from grabcat.imaging.indexed import IndexedFormat
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import has_alpha, hex_colour
from grabcat.lab.inputs import LabInput
from grabcat.lab.quantize import quantize_best, quantize_input
from grabcat.lab.setup import MOST_K, MOST_SEED, Setup
from grabcat.lab.wording import psnr_in_words
from grabcat.runtime.wording import file_size

_FORMATS: dict[str, IndexedFormat] = {".png": "png", ".gif": "gif"}


@click.command()
@click.argument("image", type=INPUT_FILE)
@click.option("-o", "--output", type=Path, required=True, help="A .png or .gif file, or -.")
@click.option(
    "-k",
    type=click.IntRange(1, MOST_K),
    default=16,
    show_default=True,
    help="Colours in the palette.",
)
@click.option("--init", type=click.Choice(INITS), help="Use the lab's run from this start.")
@click.option("--seed", type=click.IntRange(0, MOST_SEED), help="Use the lab's run with this seed.")
@explaining_compiles()
def quantize(image: Path, output: Path, k: int, init: Init | None, seed: int | None) -> None:
    """Reduce IMAGE to k colours, save it with that palette, and print the palette."""
    check_output(output, file_ids([image]), _FORMATS)
    pixels, notices, dpi = read_input(image)
    if init is None and seed is None:
        picture, psnr = quantize_best(pixels, k)
    else:
        setup = Setup(k=k, init=init or "k-means++", seed=1 if seed is None else seed)
        picture, psnr = quantize_input(LabInput.of_photo(image.name, Photo.of(pixels)), setup)
    content = picture.encode(_FORMATS[suffix_of(output)], dpi).content
    save_bytes(content, output)

    if has_alpha(pixels) and len(picture.palette) == k - 1 == MOST_K - 1:
        notices.append("One of the palette's 256 entries is taken by transparency.")
    elif len(picture.palette) < k:
        notices.append(f"Only {len(picture.palette)} different colours were found.")
    tell([*notices, f"{output}: {file_size(len(content))}, {psnr_in_words(psnr)}"])
    for colour in picture.palette:
        click.echo(hex_colour(colour), err=output == STANDARD)
