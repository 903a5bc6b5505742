"""`grabcat evaluate`."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from grabcat.cli.options import plugin_option, settings_options
from grabcat.cli.output import STANDARD, explaining_compiles, tell
from grabcat.runtime.assets import ModelSource
from grabcat.scoring.datasets.sources import MOST_ZIP_BYTES, Files, zip_files
from grabcat.scoring.evaluation import chosen_sweep, dataset_files, score_files

Values = tuple[str, ...]


@click.command()
@click.argument(
    "dataset", type=click.Path(exists=True, allow_dash=True, path_type=Path), required=False
)
@click.option("--homework", is_flag=True, help="Run the homework sweep.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")
@click.option(
    "--labels",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="A folder or zip of label maps that another program made.",
)
@click.option("--foreground", multiple=True, help="A mask value that marks the foreground.")
@click.option("--unknown", multiple=True, help="A mask value that scoring ignores.")
@settings_options(multiple=True)
@plugin_option
@explaining_compiles()
def evaluate(
    dataset: Path | None,
    homework: bool,
    as_json: bool,
    labels: tuple[Path, ...],
    foreground: Values,
    unknown: Values,
    models: ModelSource,
    **fields: Values,
) -> None:
    """Score settings on DATASET, a folder or zip of photos and masks.

    Without DATASET, the built-in generated scenes are used. Settings that you leave out come from
    the course preset. Repeat an option to try each of its values.
    """
    values = {name: [text or None for text in texts] for name, texts in fields.items() if texts}
    sweep = chosen_sweep(values, homework, bool(labels))
    with _files_of(dataset) as files:
        table = score_files(files, sweep, labels, foreground, unknown, tell, models=models)
    click.echo(json.dumps(table, indent=2) if as_json else str(table))


@contextmanager
def _files_of(dataset: Path | None) -> Iterator[Files]:
    if dataset is None or (dataset != STANDARD and (dataset.is_dir() or dataset.is_file())):
        with dataset_files(dataset) as files:
            yield files
    else:  # a zip is read from its end, which a pipe does not allow
        with click.open_file(dataset, "rb") as pipe, tempfile.TemporaryFile() as copy:
            while copy.tell() <= MOST_ZIP_BYTES and (chunk := pipe.read(2**20)):
                copy.write(chunk)
            yield zip_files(copy)
