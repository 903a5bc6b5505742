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
from grabcat.lab.quantize import quantize_input
from grabcat.lab.setup import MOST_K, MOST_SEED, Setup
from grabcat.lab.wording import psnr_in_words
from grabcat.runtime.wording import file_size

_FORMATS: dict[str, IndexedFormat] = {".png": "png", ".gif": "gif"}


@click.command()
@click.argument("image", type=INPUT_FILE)
@click.option("-o", "--output", type=Path, required=True, help="A .png or .gif file, or -.")
@click.option("-k", type=click.IntRange(1, MOST_K), default=16, help="Colours in the palette.")
@click.option("--init", type=click.Choice(INITS), default="k-means++", show_default=True)
@click.option("--seed", type=click.IntRange(0, MOST_SEED), default=1, show_default=True)
@explaining_compiles()
def quantize(image: Path, output: Path, k: int, init: Init, seed: int) -> None:
    """Reduce IMAGE to k colours, save it with that palette, and print the palette."""
    check_output(output, file_ids([image]), _FORMATS)
    pixels, notices, dpi = read_input(image)
    lab_input = LabInput.of_photo(image.name, Photo.of(pixels))
    picture, psnr = quantize_input(lab_input, Setup(k=k, init=init, seed=seed))
    content = picture.encode(_FORMATS[suffix_of(output)], dpi).content
    save_bytes(content, output)

    if has_alpha(pixels) and len(picture.palette) == k - 1 == MOST_K - 1:
        notices.append("One of the palette's 256 entries is taken by transparency.")
    elif len(picture.palette) < k:
        notices.append(f"Only {len(picture.palette)} different colours were found.")
    tell([*notices, f"{output}: {file_size(len(content))}, {psnr_in_words(psnr)}"])
    for colour in picture.palette:
        click.echo(hex_colour(colour), err=output == STANDARD)
