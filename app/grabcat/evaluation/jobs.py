"""What a stored sweep still has to do for each pair."""

import logging
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from grabcat.evaluation.datasets.survey import Example
from grabcat.evaluation.sweep import count_clicks, memory_needed, score_example
from grabcat.runtime.cancel import Cancelled
from grabcat.runtime.errors import GrabCatError, InputError
from grabcat.segmentation.settings import Settings
from grabcat.store.datasets import Dataset, Pair
from grabcat.store.trials import Trial, unscored

_log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A trial, ready to run."""

    trial: Trial
    settings: Settings | None  # None for smart clicks, or if there is a problem
    problem: str = ""

    @classmethod
    def of(cls, trial: Trial) -> "Entry":
        try:
            clicks = trial.kind == "clicks"
            return cls(trial, None if clicks else Settings.parse(trial.saved_settings))
        except InputError as error:
            return cls(trial, None, f"{error} Start GrabCat with the plugin that adds it.")


class Scored(NamedTuple):
    trial_id: str
    values: dict[str, Any] | None  # None if the image failed
    remark: str


class Job(NamedTuple):
    pair: Pair
    entries: list[Entry]

    @property
    def sweep(self) -> dict[str, Settings]:
        return {entry.trial.id: entry.settings for entry in self.entries if entry.settings}

    @property
    def memory(self) -> int:
        return memory_needed(self.pair.size, list(self.sweep.values()))

    def run(self, example: Example, give_way: Callable[[], None]) -> list[Scored]:
        try:
            return list(self._scores(example, give_way))
        except Cancelled:
            raise
        except Exception as error:  # whatever one image does, the others are still scored
            _log.exception("An image could not be scored")
            reason = f"GrabCat failed on this image ({type(error).__name__})."
            return [Scored(entry.trial.id, None, reason) for entry in self.entries]

    def _scores(self, example: Example, give_way: Callable[[], None]) -> Iterator[Scored]:
        if sweep := self.sweep:
            outcomes = score_example(example, list(sweep.values()), give_way)
            for trial_id, (score, remark) in zip(sweep, outcomes, strict=True):
                yield Scored(trial_id, score._asdict() if score else None, remark)
        for trial, _, problem in self.entries:
            if problem:
                yield Scored(trial.id, None, problem)
            elif trial.kind == "clicks":
                give_way()
                try:
                    yield Scored(trial.id, count_clicks(example)._asdict(), "")
                except GrabCatError as error:
                    yield Scored(trial.id, None, str(error))


def jobs_for(dataset: Dataset, entries: Mapping[str, Entry]) -> Iterator[Job]:
    for pair, lacking in unscored(dataset):
        # Trials added since `entries` was read wait for the next pass.
        if wanted := [entry for trial_id, entry in entries.items() if trial_id in lacking]:
            yield Job(pair, wanted)
