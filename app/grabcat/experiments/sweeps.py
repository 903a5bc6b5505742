"""Running stored sweeps in the background.

A sweep has no saved state of its own. It computes the scores that a dataset's active trials lack,
and asks the store which those are. So nothing needs repair after a crash, a cancel, or a job that
was stopped for using too much memory.
"""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from grabcat.runtime.assets import ModelSource
from grabcat.runtime.cancel import Cancelled
from grabcat.runtime.errors import GrabCatError
from grabcat.runtime.parallel import as_finished
from grabcat.runtime.scheduler import Priority, Scheduler
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.label_maps import score_map
from grabcat.scoring.sweep import count_clicks, memory_needed, outcomes, rehearse
from grabcat.segmentation.own.plugins import plugins_version
from grabcat.segmentation.settings import Settings
from grabcat.store import trials
from grabcat.store.datasets import Dataset, list_datasets
from grabcat.store.folder import Store, Workspace
from grabcat.store.label_maps import label_map
from grabcat.store.scores import forget_failures, save_score
from grabcat.store.trials import Trial

# The longest that one pair waits for interactive work. Without this limit, a busy class would stop
# the sweep.
_MOST_SECONDS_GIVEN_WAY = 2
_log = logging.getLogger(__name__)


class Scored(NamedTuple):
    trial_id: str
    values: dict[str, Any] | None  # None if the pair failed
    remark: str


@dataclass
class _Run:
    dataset_id: str
    began: float = field(default_factory=time.monotonic)
    done: int = 0


class Sweeps:
    """Each workspace has at most one thread, which hands its pairs to the scheduler."""

    def __init__(self, store: Store, scheduler: Scheduler, models: ModelSource) -> None:
        self._store, self._scheduler, self._models = store, scheduler, models
        self._lock = threading.Lock()
        self._drivers: dict[str, threading.Thread] = {}
        self._runs: dict[str, _Run] = {}  # by workspace
        self.problems: dict[str, str] = {}  # why a sweep stopped early, by dataset id

    def resume_all(self) -> None:
        for workspace in trials.sweeping_workspaces(self._store):
            self._wake(workspace)

    def start(self, dataset: Dataset, sweep: list[Settings], clicks: bool = False) -> None:
        """Add the settings to the table and score them in the background.

        If nothing is added, every unfinished, failed or outdated trial is run.
        """
        dataset.check_ready()
        with dataset.database.transaction():
            trials.activate(dataset, _wanted_trials(dataset, sweep, clicks))
            trials.retire_finished(dataset)
        self.go_on(dataset)

    def go_on(self, dataset: Dataset) -> None:
        """Start computing, in the background, the scores that the active trials lack."""
        self.problems.pop(dataset.id, None)
        self._wake(dataset.workspace)

    def cancel(self, dataset: Dataset) -> None:
        trials.deactivate(dataset)
        if self._run_of(dataset):
            self._scheduler.cancel_batch(dataset.workspace.id)

    def seconds_each(self, dataset: Dataset) -> float | None:
        """How long one score has taken on average since this sweep last started."""
        run = self._run_of(dataset)
        return (time.monotonic() - run.began) / run.done if run and run.done else None

    def join(self) -> None:
        """Call this once the scheduler has stopped."""
        with self._lock:
            drivers = list(self._drivers.values())
        for driver in drivers:
            driver.join()

    def _run_of(self, dataset: Dataset) -> _Run | None:
        run = self._runs.get(dataset.workspace.id)
        return run if run and run.dataset_id == dataset.id else None

    def _wake(self, workspace: Workspace) -> None:
        with self._lock:
            if workspace.id not in self._drivers:
                driver = threading.Thread(target=self._drive, args=[workspace], daemon=True)
                self._drivers[workspace.id] = driver
                driver.start()

    def _drive(self, workspace: Workspace) -> None:
        while dataset := self._next_dataset(workspace):
            try:
                with suppress(Cancelled):
                    self._sweep(dataset, self._runs[workspace.id])
            except Exception as error:
                if not isinstance(error, GrabCatError):
                    _log.exception("A sweep stopped")
                    error = GrabCatError(f"GrabCat failed ({type(error).__name__}).")
                self.problems[dataset.id] = f"The sweep stopped. {error}"

    def _next_dataset(self, workspace: Workspace) -> Dataset | None:
        """Return the next dataset to sweep, or unregister this thread if there is none.

        Both happen under the lock, so a sweep that starts just as the thread ends is not missed.
        """
        with self._lock:
            for dataset in [] if self._scheduler.closed else list_datasets(workspace):
                active = any(trial.active for trial in trials.list_trials(dataset))
                if active and dataset.id not in self.problems:
                    self._runs[workspace.id] = _Run(dataset.id)
                    return dataset
            del self._drivers[workspace.id]
            self._runs.pop(workspace.id, None)
            return None

    def _sweep(self, dataset: Dataset, run: _Run) -> None:
        """Make one pass over the pairs. Trials added during the pass wait for the next one."""
        version = plugins_version()
        with dataset.database.transaction():
            active = [trial for trial in trials.list_trials(dataset) if trial.active]
            trials.activate(dataset, active)  # a plugin may have been edited since they began
        submit = partial(self._scheduler.submit, user=dataset.workspace.id, priority=Priority.BATCH)
        submit(partial(rehearse, _settings_of(active), self._models)).result()
        run.began = time.monotonic()

        def score(missing: tuple[Pair, list[str]]) -> Future[list[Scored]]:
            pair, trial_ids = missing
            wanted = [trial for trial in active if trial.id in trial_ids]
            memory = memory_needed(pair.size, _settings_of(wanted))
            return submit(partial(self._score, dataset, pair, wanted), memory=memory)

        for (pair, _), scores in as_finished(score, trials.unscored(dataset)):
            with dataset.database.transaction():
                if plugins_version() != version:
                    return  # the next pass restarts the edited plugin's rows
                for scored in scores:
                    save_score(dataset, pair, *scored)
            run.done += len(scores)
        trials.retire_finished(dataset)

    def _score(self, dataset: Dataset, pair: Pair, wanted: list[Trial]) -> list[Scored]:
        """Score one pair under each trial. If cancelled, return the scores found so far."""
        scores: list[Scored] = []
        pending = _scores(dataset, pair, wanted, self._models)
        patience = float(_MOST_SECONDS_GIVEN_WAY)
        try:
            for _ in wanted:
                paused = time.monotonic()
                self._scheduler.give_way(max(patience, 0))
                patience -= time.monotonic() - paused
                scores.append(next(pending))
        except Cancelled:
            pass
        except Exception as error:  # one pair's failure must not stop the others
            _log.exception("An image could not be scored")
            reason = f"GrabCat failed on this image ({type(error).__name__})."
            return [Scored(trial.id, None, reason) for trial in wanted]
        return scores


def _wanted_trials(dataset: Dataset, sweep: list[Settings], clicks: bool) -> list[Trial]:
    if not sweep and not clicks:
        forget_failures(dataset)
        return [trial for trial in trials.list_trials(dataset) if trial.kind != "manual"]
    ids = {*trials.add_trials(dataset, "auto", sweep)}
    if clicks:
        ids.update(trials.add_trials(dataset, "clicks", [None]))
    # All seeds of an outdated row are scored again, so its mean never mixes two code versions.
    rows = {settings.canonical("seed") for settings in sweep}
    return [
        trial
        for trial in trials.list_trials(dataset)
        if trial.id in ids
        or (trial.kind == "auto" and trial.canonical("seed") in rows and trial.outdated)
    ]


def _settings_of(wanted: list[Trial]) -> list[Settings]:
    return [trial.settings for trial in wanted if trial.settings]


def _scores(
    dataset: Dataset, pair: Pair, wanted: list[Trial], models: ModelSource
) -> Iterator[Scored]:
    """Yield one result for each trial, in order."""
    segmentations = outcomes(pair, _settings_of(wanted), models)
    for trial in wanted:
        if trial.settings or trial.imported:
            read_map = partial(label_map, dataset, trial.id, pair)
            score, remark = score_map(pair, read_map) if trial.imported else next(segmentations)
            yield Scored(trial.id, score._asdict() if score else None, remark)
        elif trial.problem:
            yield Scored(trial.id, None, trial.problem)
        else:
            try:
                yield Scored(trial.id, count_clicks(pair)._asdict(), "")
            except GrabCatError as error:
                yield Scored(trial.id, None, str(error))
