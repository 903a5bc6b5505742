"""`grabcat reproduce`."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click

from grabcat.cli.options import model_dir_option
from grabcat.cli.output import explaining_compiles, make_folder, save_bytes, tell
from grabcat.runtime.assets import ModelSource
from grabcat.scoring.datasets.sources import open_files
from grabcat.scoring.evaluation import dataset_files
from grabcat.writeup.reproduce.dataset import scored_pairs
from grabcat.writeup.reproduce.exported import ExportedPack
from grabcat.writeup.reproduce.figures import RemadeFigures
from grabcat.writeup.reproduce.scores import RemadeScores


@click.command()
@click.argument("pack", type=click.Path(exists=True, path_type=Path))
@click.argument("dataset", type=click.Path(exists=True, path_type=Path), required=False)
@model_dir_option
@explaining_compiles()
def reproduce(pack: Path, dataset: Path | None, models: ModelSource) -> None:
    """Rebuild the figures, tables and plots of PACK, an exported write-up.

    PACK is the zip or its folder. The results go into `reproduced` inside the folder, or into
    NAME-reproduced beside NAME.zip. DATASET is the folder or zip that the table was scored on. The
    plugins in PACK are run. The exit status is 1 if a row's accuracy differs from the report.
    """
    output = pack / "reproduced" if pack.is_dir() else pack.with_name(f"{pack.stem}-reproduced")

    def save(files: Iterable[tuple[str, bytes]]) -> None:
        make_folder(output)
        for name, content in files:
            save_bytes(content, output / name)

    with _unzipped(pack) as folder:
        exported = ExportedPack(folder, models)
        if exported.origin == "imported" and not dataset:
            save(RemadeFigures(exported))
            click.echo(
                f"Wrote the figures to {output}. For the table, give the dataset's path too."
            )
            return
        source = dataset if exported.origin == "imported" else None
        with nullcontext({}) if exported.origin == "drawn" else dataset_files(source) as files:
            pairs = scored_pairs(exported, files)
            save(RemadeFigures(exported))
            save(scores := RemadeScores(exported, pairs))
            differences = scores.differences()
    tell(differences)
    agreeing = len(scores.rows) - len(differences)
    click.echo(f"Wrote {output}. {agreeing} of {len(scores.rows)} rows match the report.")
    sys.exit(int(bool(differences)))


@contextmanager
def _unzipped(pack: Path) -> Iterator[Path]:
    if pack.is_dir():
        yield pack
        return
    with open_files(pack), tempfile.TemporaryDirectory() as folder:  # opening checks its size
        shutil.unpack_archive(pack, folder, "zip")
        yield Path(folder)
