"""Reading a stored dataset's scores. The database does the sums, however many images there are."""

import json
from functools import cached_property
from typing import NamedTuple

from grabcat.evaluation.jobs import Entry
from grabcat.evaluation.scoring import Score
from grabcat.evaluation.table import Row, Tally, rows_of
from grabcat.store.datasets import Dataset, Pair
from grabcat.store.trials import list_trials

_MOST_FAILURES = 200
_OF_TRIALS = "trial IN (SELECT value FROM json_each(?))"


class ImageResult(NamedTuple):
    pair: Pair
    accuracy: float  # the mean over the rows asked about
    baseline: float
    by_row: dict[int, float]  # the first seed's accuracy, by the row's number


class ClickResult(NamedTuple):
    mean: float  # NoC@90
    images: int
    unreached: int  # images on which IoU stayed below 0.90


class Results:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.trials = list_trials(dataset)
        self._entries = [Entry.of(trial) for trial in self.trials]

    @cached_property
    def rows(self) -> list[Row]:
        sums = ", ".join(f"total({name})" for name in Score._fields)
        sql = f"""SELECT count(accuracy), total(failed), max(iif(failed, '', remark)),
            total(NOT failed AND remark != ''), {sums} FROM scores WHERE trial = ?"""
        tallies = []
        for trial, settings, _ in self._entries:
            if settings:
                [found] = self.dataset.database.rows(sql, trial.id)
                images, failed, notice, noticed, *totals = found
                counts = images, int(failed), totals, notice or "", int(noticed)
                tallies.append(Tally(settings, trial.kind == "manual", trial.id, *counts))
        return rows_of(tallies)

    @cached_property
    def finished_rows(self) -> list[Row]:
        """Those that every image has been tried in."""
        done = {trial.id for trial in self.trials if trial.done == self.dataset.count}
        return [row for row in self.rows if row.mean and {one.id for one in row.seeds} <= done]

    @cached_property
    def comparable_rows(self) -> list[Row]:
        """The finished automatic rows that cover the most images, and so the same ones."""
        rows = [row for row in self.finished_rows if not row.first.by_hand]
        return [row for row in rows if row.images == max(other.images for other in rows)]

    @property
    def best(self) -> Row | None:
        return max(self.comparable_rows, key=lambda row: row.mean or (), default=None)

    @property
    def typical(self) -> Row | None:
        """The row of median accuracy."""
        rows = sorted(self.comparable_rows, key=lambda row: row.mean or ())
        return rows[len(rows) // 2] if rows else None

    @property
    def hidden(self) -> list[str]:
        """Why some trials have no row now."""
        return sorted({entry.problem for entry in self._entries if entry.problem})

    @property
    def running(self) -> bool:
        return any(trial.active for trial in self.trials)

    @property
    def progress(self) -> tuple[int, int]:
        """Scores done and in all, of the running sweep or else of every automatic trial."""
        running = self.running
        trials = [one for one in self.trials if (one.active if running else one.kind != "manual")]
        return sum(trial.done for trial in trials), len(trials) * self.dataset.count

    @cached_property
    def failures(self) -> list[tuple[str, str]]:
        """Names of images, each with a reason."""
        rows = self.dataset.database.rows(
            f"""SELECT name, remark FROM scores JOIN pairs ON id = pair
            WHERE failed AND {_OF_TRIALS}
            GROUP BY pair, remark ORDER BY name LIMIT {_MOST_FAILURES}""",
            json.dumps([trial.id for trial in self.trials]),
        )
        return [(name, reason) for name, reason in rows]

    @cached_property
    def clicks(self) -> ClickResult | None:
        mean, images, unreached = self.dataset.database.rows(
            """SELECT avg(clicks), count(clicks), total(iou < 0.9) FROM scores
            WHERE trial = (SELECT id FROM trials WHERE dataset = ? AND kind = 'clicks')""",
            self.dataset.id,
        )[0]
        return ClickResult(mean, images, int(unreached)) if images else None

    def hardest(self, rows: list[Row], most: int, start: int = 0) -> list[ImageResult]:
        """Images by their mean accuracy over these rows' first seeds, lowest first."""
        numbers = {row.first.id: row.number for row in rows}
        database, trial_ids = self.dataset.database, json.dumps(list(numbers))
        found = database.rows(
            f"""SELECT pairs.*, avg(accuracy) AS mean, max(baseline) AS baseline
            FROM scores JOIN pairs ON id = pair WHERE NOT failed AND {_OF_TRIALS}
            GROUP BY pair ORDER BY mean, name LIMIT ? OFFSET ?""",
            *(trial_ids, most, start),
        )
        sql = f"SELECT trial, accuracy FROM scores WHERE pair = ? AND NOT failed AND {_OF_TRIALS}"
        return [
            ImageResult(
                Pair.of(one),
                one["mean"],
                one["baseline"],
                {
                    numbers[trial]: value
                    for trial, value in database.rows(sql, one["id"], trial_ids)
                },
            )
            for one in found
        ]
