"""A stored dataset's scores, as the rows of a table."""

from functools import cached_property

from grabcat.scoring.combinations import homework_sweep, own_homework
from grabcat.scoring.table import ImageResult, Row, comparable, rows_of, typical_row
from grabcat.store.datasets import Dataset
from grabcat.store.scores import (
    ClickResult,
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
        shown = (trial for trial in self.trials if trial.settings or trial.imported)
        return rows_of(tally_of(self.dataset, trial) for trial in shown)

    @property
    def outdated(self) -> bool:
        """Whether a sweep could bring some scores up to date."""
        return any(trial.outdated and trial.kind != "manual" for trial in self.trials)

    @property
    def homework_left(self) -> int:
        """How many of the homework sweep's rows the table lacks."""
        have = {trial.canonical("seed") for trial in self.trials if trial.kind == "auto"}
        return len({settings.canonical("seed") for settings in homework_sweep()} - have)

    @property
    def own_homework(self) -> list[str]:
        return own_homework()

    @cached_property
    def finished_rows(self) -> list[Row]:
        """The rows that have been tried on every image. Manual rows may skip images."""
        count = self.dataset.count
        done = {one.id for one in self.trials if one.done == count or one.kind == "manual"}
        return [row for row in self.rows if row.mean and {one.id for one in row.seeds} <= done]

    @cached_property
    def comparable_rows(self) -> list[Row]:
        return comparable(self.finished_rows)

    @property
    def unfinished_rows(self) -> list[Row]:
        finished = {row.number for row in self.finished_rows}
        return [row for row in self.rows if row.number not in finished]

    @cached_property
    def redrawn(self) -> list[str]:
        """The names of the photos whose mask was replaced by one made in the studio."""
        return [pair.name for pair in self.dataset.pairs() if pair.drawn]

    @property
    def best(self) -> Row | None:
        return max(self.comparable_rows, key=lambda row: row.mean or (), default=None)

    @property
    def typical(self) -> Row | None:
        return typical_row(self.comparable_rows)

    @property
    def hidden(self) -> list[str]:
        """The reasons why some trials cannot be shown, such as a plugin that is not loaded."""
        return sorted({trial.problem for trial in self.trials if trial.problem})

    @property
    def running(self) -> bool:
        return any(trial.active for trial in self.trials)

    @property
    def progress(self) -> tuple[int, int]:
        """The number of scores done and the total.

        This counts the running sweep's trials, or all automatic trials if no sweep is running.
        """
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
