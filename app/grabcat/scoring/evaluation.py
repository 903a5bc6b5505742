"""Scoring settings and label maps on a dataset's files, for the command and for Python."""

import html
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from grabcat.runtime.assets import USUAL_MODELS, ModelSource
from grabcat.runtime.errors import InputError
from grabcat.scoring.combinations import every_combination, homework_sweep
from grabcat.scoring.datasets.generated import generated_files
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.sources import Files, open_files
from grabcat.scoring.datasets.survey import Survey, survey
from grabcat.scoring.label_maps import read_map_sets, score_map
from grabcat.scoring.spreading import run_sweep
from grabcat.scoring.table import Outcome, Row, Tally, filled_columns, plain_table, rows_of
from grabcat.segmentation.settings import Settings

Place = str | os.PathLike[str]


class Table(list[dict[str, object]]):
    """A dictionary for each combination and seed. It prints as the homework's table."""

    def __init__(self, tallies: Sequence[Tally]) -> None:
        super().__init__(tally.summary() for tally in tallies)
        self._tallies = {id(line): tally for line, tally in zip(self, tallies, strict=True)}

    def __reduce__(self) -> tuple[object, ...]:
        return list, (list(self),)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} combination{'s' * (len(self) != 1)}>"

    def __str__(self) -> str:
        return plain_table(self._rows())

    def _repr_html_(self) -> str:
        columns = filled_columns(self._rows(), digits=3)
        lines = [
            "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in line)
            for number, line in enumerate(zip(*columns, strict=True))
            for tag in ["td" if number else "th"]
        ]
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"

    def _rows(self) -> list[Row]:
        """The table's rows in the list's current order, since the user may have sorted it."""
        return rows_of(self._tallies[id(line)] for line in self if id(line) in self._tallies)


def evaluate(
    dataset: Place | None = None,
    *,
    homework: bool = False,
    labels: Place | Sequence[Place] = (),
    executor: Executor | None = None,
    foreground: object = (),
    unknown: object = (),
    progress: bool = True,
    **settings: object,
) -> Table:
    """Score settings on `dataset`, a folder or zip of photos and masks, or on generated scenes.

    Settings that are left out come from the course preset. Give a setting as a list to try each of
    its values. `labels` names folders or zips of label maps to score too. With `executor`, the
    photos are scored on that executor.
    """
    values = {name: _as_list(value) for name, value in settings.items()}
    sweep = chosen_sweep(values, homework, bool(labels))
    with dataset_files(Path(dataset) if dataset is not None else None) as files:
        return score_files(
            files,
            sweep,
            [Path(place) for place in _as_list(labels)],
            [str(value) for value in _as_list(foreground)],
            [str(value) for value in _as_list(unknown)],
            tell=lambda notices: warnings.warn("\n".join(notices), stacklevel=4),
            executor=executor,
            progress=progress,
        )


def chosen_sweep(
    values: Mapping[str, Sequence[object]], homework: bool, has_labels: bool
) -> list[Settings]:
    if homework and values:
        raise InputError("The homework sweep chooses its own settings. Leave out one or the other.")
    if empty := [name for name, options in values.items() if not options]:
        raise InputError(f"Give at least one value for {empty[0]}.")
    if homework:
        return homework_sweep()
    return every_combination(values) if values or not has_labels else []


def dataset_files(dataset: Path | None) -> AbstractContextManager[Files]:
    if dataset and not dataset.exists():
        raise InputError(f"There is no folder or zip at {dataset}.")
    return open_files(dataset) if dataset else nullcontext(generated_files())


def score_files(
    files: Files,
    sweep: Sequence[Settings],
    label_folders: Iterable[Path],
    foreground: Sequence[str],
    unknown: Sequence[str],
    tell: Callable[[list[str]], object],
    executor: Executor | None = None,
    progress: bool | None = None,
    models: ModelSource = USUAL_MODELS,
) -> Table:
    """With `progress` None, the bar shows only in a terminal."""
    found = survey(files)
    _settle_meaning(found, foreground, unknown)
    left_out, map_sets = found.left_out, []
    for folder in label_folders:
        with dataset_files(folder) as maps:
            sets, unused = read_map_sets(folder.name, maps, found.pairs)
        map_sets += sets
        left_out |= unused
    if left_out:
        tell([f"Left out {path}: {reason}" for path, reason in left_out.items()])

    failures: dict[str, set[str]] = defaultdict(set)  # the names of the photos, by the reason
    total = len(found.pairs) * (len(sweep) + len(map_sets))
    hidden = None if progress is None else not progress
    with tqdm(total=total, desc="Scoring", unit=" scores", disable=hidden) as bar:

        def finished(pair: Pair, outcomes: Mapping[int, Outcome]) -> None:
            for outcome in outcomes.values():
                if outcome.score is None:
                    failures[outcome.remark].add(pair.name)
            bar.update(len(outcomes))

        tallies = run_sweep(found.pairs, sweep, executor, finished, models)
        for map_set in map_sets:
            tallies.append(Tally(None, imported=map_set.imported))
            for pair in found.pairs:
                tallies[-1].add(outcome := score_map(pair, partial(map_set.of, pair)))
                finished(pair, {0: outcome})

    if not any(tally.images for tally in tallies):
        raise InputError(" ".join(["No image could be scored.", *list(failures)[:3]]))
    if failures:
        tell(
            [
                f"Not in the means: {', '.join(sorted(names))}: {why}"
                for why, names in failures.items()
            ]
        )
    return Table(tallies)


def _settle_meaning(found: Survey, foreground: Sequence[str], unknown: Sequence[str]) -> None:
    held = f"They hold {', '.join(found.meaning)}."
    if absent := {*foreground, *unknown} - set(found.meaning):
        raise InputError(f"No mask has the value {min(absent)}. {held}")
    if foreground:
        for value in found.meaning:
            found.meaning[value] = "foreground" if value in foreground else "background"
    elif found.doubt:
        raise InputError(
            f"{found.doubt} {held} Say which with --foreground and --unknown, or in Python with "
            "foreground= and unknown=."
        )
    found.meaning.update(dict.fromkeys(unknown, "unknown"))


def _as_list(value: Any) -> list[Any]:
    match value:
        case np.ndarray() | np.generic():
            return _as_list(value.tolist())
        case (function, int() | float()) if callable(function):  # a feature and its weight
            return [value]
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
