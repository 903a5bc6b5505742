"""A stored dataset's scores, as the rows of a table."""

from functools import cached_property

from grabcat.scoring.combinations import homework_sweep
from grabcat.scoring.table import Row, rows_of
from grabcat.store.datasets import Dataset
from grabcat.store.scores import (
    ClickResult,
    ImageResult,
    click_result,
    hardest_images,
    list_failures,
    tally_of,
)
from grabcat.store.trials import list_trials


class Results:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.trials = list_trials(dataset)

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of(
            tally_of(self.dataset, one, one.settings) for one in self.trials if one.settings
        )

    @property
    def outdated(self) -> bool:
        """Whether a sweep could bring some scores up to date."""
        return any(trial.outdated and trial.kind != "manual" for trial in self.trials)

    @property
    def homework_left(self) -> int:
        """How many of the homework sweep's rows the table lacks."""
        have = {trial.canonical("seed") for trial in self.trials if trial.kind == "auto"}
        return len({settings.canonical("seed") for settings in homework_sweep()} - have)

    @cached_property
    def finished_rows(self) -> list[Row]:
        """Those that every image has been tried in."""
        done = {trial.id for trial in self.trials if trial.done == self.dataset.count}
        return [row for row in self.rows if row.mean and {one.id for one in row.seeds} <= done]

    @cached_property
    def comparable_rows(self) -> list[Row]:
        """The finished, current, automatic rows that cover the most images, so the same ones."""
        rows = [row for row in self.finished_rows if not (row.first.by_hand or row.outdated)]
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
        return sorted({trial.problem for trial in self.trials if trial.problem})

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
        return list_failures(self.dataset)

    @cached_property
    def clicks(self) -> ClickResult | None:
        return next(
            (click_result(self.dataset, one) for one in self.trials if one.kind == "clicks"), None
        )

    def hardest(self, rows: list[Row], most: int, start: int = 0) -> list[ImageResult]:
        return hardest_images(self.dataset, rows, most, start)
