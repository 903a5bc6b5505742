"""`grabcat reproduce`."""

import itertools
from pathlib import Path

import click

from grabcat.cli.options import model_dir_option
from grabcat.cli.output import explaining_compiles, make_folder, save_bytes
from grabcat.runtime.assets import ModelSource
from grabcat.writeup.reproduce import Reproduction


@click.command()
@click.argument("pack", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("dataset", type=click.Path(exists=True, path_type=Path), required=False)
@model_dir_option
@explaining_compiles()
def reproduce(pack: Path, dataset: Path | None, models: ModelSource) -> None:
    """Make the figures and table of PACK, an unzipped write-up, again in its folder `reproduced`.

    DATASET is the folder or zip that the table was scored on. This runs the pack's plugins.
    """
    reproduction = Reproduction(pack, models)
    make_folder(reproduction.output)
    files = reproduction.figures()
    if dataset or not reproduction.needs_dataset:
        files = itertools.chain(files, reproduction.scores(dataset))
    else:
        click.echo("To make the table too, give the path of the dataset.")
    for name, content in files:
        save_bytes(content, reproduction.output / name)
    click.echo(f"Wrote {reproduction.output}")
