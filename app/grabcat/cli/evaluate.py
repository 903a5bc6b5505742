"""`grabcat evaluate`."""

import json
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import click

from grabcat.cli.options import plugin_option, settings_options
from grabcat.cli.output import STANDARD, explaining_compiles, tell
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.errors import InputError
from grabcat.runtime.parallel import THREADS
from grabcat.scoring.combinations import every_combination, homework_sweep
from grabcat.scoring.datasets.generated import generated_files
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.sources import MOST_ZIP_BYTES, Files, open_files, zip_files
from grabcat.scoring.datasets.survey import Survey, survey
from grabcat.scoring.sweep import run_sweep
from grabcat.scoring.table import Outcome, Tally, rows_of, text_table
from grabcat.segmentation.settings import Settings

Values = tuple[str, ...]


@click.command()
@click.argument(
    "dataset", type=click.Path(exists=True, allow_dash=True, path_type=Path), required=False
)
@click.option("--homework", is_flag=True, help="Run the homework sweep.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")
@click.option("--foreground", multiple=True, help="A mask value that marks the foreground.")
@click.option("--unknown", multiple=True, help="A mask value that counts nowhere.")
@settings_options(multiple=True)
@plugin_option
@explaining_compiles()
def evaluate(
    dataset: Path | None,
    homework: bool,
    as_json: bool,
    foreground: Values,
    unknown: Values,
    models: ModelSource,
    **fields: Values,
) -> None:
    """Score settings on DATASET, a folder or zip of photos and masks, or on generated scenes.

    Settings start from the course preset. Repeat an option to try each of its values.
    """
    values = {name: [text or None for text in texts] for name, texts in fields.items() if texts}
    if homework and values:
        raise InputError("--homework chooses its own settings. Leave out one or the other.")
    sweep = homework_sweep() if homework else every_combination(values)
    with _files_of(dataset) as files:
        found = survey(files)
        tell(f"Left out {path}: {reason}" for path, reason in found.left_out.items())
        _settle_meaning(found, foreground, unknown)
        tallies = _run(found.pairs, sweep, models)
    if not any(tally.images for tally in tallies):
        raise InputError("No image could be scored.")
    click.echo(
        json.dumps([tally.summary() for tally in tallies], indent=2) if as_json else _table(tallies)
    )


@contextmanager
def _files_of(dataset: Path | None) -> Iterator[Files]:
    if dataset is None:
        yield generated_files()
    elif dataset != STANDARD and (dataset.is_dir() or dataset.is_file()):
        with open_files(dataset) as files:
            yield files
    else:  # a zip is read from its end, which a pipe does not allow
        with click.open_file(dataset, "rb") as pipe, tempfile.TemporaryFile() as copy:
            while copy.tell() <= MOST_ZIP_BYTES and (chunk := pipe.read(2**20)):
                copy.write(chunk)
            yield zip_files(copy)


def _settle_meaning(found: Survey, foreground: Values, unknown: Values) -> None:
    held = f"They hold {', '.join(found.meaning)}."
    if absent := {*foreground, *unknown} - set(found.meaning):
        raise InputError(f"No mask has the value {min(absent)}. {held}")
    if foreground:
        for value in found.meaning:
            found.meaning[value] = "foreground" if value in foreground else "background"
    elif found.doubt:
        raise InputError(f"{found.doubt} {held} Say which with --foreground and --unknown.")
    found.meaning.update(dict.fromkeys(unknown, "unknown"))


def _run(pairs: list[Pair], sweep: list[Settings], models: ModelSource) -> list[Tally]:
    failures: list[str] = []
    with (
        ThreadPoolExecutor(THREADS) as executor,
        click.progressbar(pairs, label="Scoring", show_pos=True, file=sys.stderr) as bar,
    ):

        def finished(pair: Pair, outcomes: list[Outcome]) -> None:
            reasons = {outcome.remark for outcome in outcomes if outcome.score is None}
            failures.extend(f"Not in the means: {pair.name}: {why}" for why in sorted(reasons))
            bar.update(1)

        tallies = run_sweep(pairs, sweep, executor, finished, models)
    tell(failures)
    return tallies


def _table(tallies: list[Tally]) -> str:
    columns = [one for one in zip(*text_table(rows_of(tallies)), strict=True) if any(one[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))
