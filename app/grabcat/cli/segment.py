"""`grabcat segment`."""

from pathlib import Path

import click

from grabcat.cli.options import INPUT_FILE, plugin_option, settings_options
from grabcat.cli.output import (
    check_output,
    explaining_compiles,
    file_ids,
    read_input,
    save_picture,
    tell,
)
from grabcat.imaging.photo import Photo
from grabcat.imaging.write import SUFFIXES
from grabcat.runtime.assets import ModelSource
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import VIEWS, render


@click.command()
@click.argument("image", type=INPUT_FILE)
@click.option("-o", "--output", type=Path, required=True, help="A .png, .jpg or .webp file, or -.")
@click.option("--view", type=click.Choice(list(VIEWS)), default="mean", show_default=True)
@click.option("--segment", "alone", default=0, help="The segment that the view `alone` shows.")
@settings_options()
@plugin_option
@explaining_compiles()
def segment(
    image: Path, output: Path, view: str, alone: int, models: ModelSource, **fields: str | None
) -> None:
    """Segment IMAGE and save a view of the result."""
    settings = Settings.from_text({name: text for name, text in fields.items() if text is not None})
    # Lossy formats would change the labels.
    check_output(output, file_ids([image]), [".png"] if view == "labels" else SUFFIXES)
    pixels, notices, dpi = read_input(image)
    result = segment_photo(Photo.of(pixels, models), settings)
    save_picture(render(result, view, alone), output, dpi)
    tell(notices + result.notices)
