"""Running the stored sweeps in the background."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat

from grabcat.evaluation.datasets.stored import example_of
from grabcat.evaluation.jobs import Entry, Job, Scored, jobs_for
from grabcat.evaluation.sweep import rehearse
from grabcat.runtime.cancel import Cancelled, cancelled_by, check_cancelled
from grabcat.runtime.errors import GrabCatError
from grabcat.runtime.memory import MemoryBudget
from grabcat.runtime.parallel import THREADS, as_finished
from grabcat.store import trials
from grabcat.store.datasets import Dataset, list_datasets, remove_incomplete
from grabcat.store.folder import Store, Workspace

_PAUSE = 0.01
# For each image. Without a bound a busy class would halt a sweep, and a job that waits for the
# sweep's memory would itself be waited for.
_MOST_PAUSES = 200
_log = logging.getLogger(__name__)


@dataclass
class _Run:
    dataset_id: str
    flag: threading.Event = field(default_factory=threading.Event)
    began: float = field(default_factory=time.monotonic)
    done: int = 0


class Sweeps:
    """The store says what is left to do, so after a crash there is nothing to recover.

    Each workspace has at most one thread that hands out its images, a few at a time, so
    workspaces take turns in the pool.
    """

    def __init__(self, store: Store, memory: MemoryBudget, others_idle: Callable[[], bool]) -> None:
        self._store, self._memory, self._others_idle = store, memory, others_idle
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="grabcat-sweep")
        self._lock = threading.Lock()
        self._drivers: dict[str, threading.Thread] = {}
        self._runs: dict[str, _Run] = {}  # by workspace
        self._closed = False
        self.problems: dict[str, str] = {}  # by dataset: why its sweep stopped short

    def resume_all(self) -> None:
        remove_incomplete(self._store)
        sql = "SELECT DISTINCT workspace FROM trials JOIN datasets ON datasets.id = dataset"
        for row in self._store.database.rows(f"{sql} WHERE active"):
            self._wake(Workspace(self._store, row["workspace"]))

    def start(self, dataset: Dataset, activate: Callable[[], object]) -> None:
        """Run the trials that `activate` adds or makes active."""
        dataset.check_ready()
        activate()
        trials.retire_finished(dataset)
        self.problems.pop(dataset.id, None)
        self._wake(dataset.workspace)

    def cancel(self, dataset: Dataset) -> None:
        trials.set_active(dataset, False)
        if run := self._run_of(dataset):
            run.flag.set()

    def seconds_each(self, dataset: Dataset) -> float | None:
        """How long one score has taken on average since this sweep last started."""
        run = self._run_of(dataset)
        return (time.monotonic() - run.began) / run.done if run and run.done else None

    def close(self) -> None:
        with self._lock:
            self._closed, drivers = True, list(self._drivers.values())
            for run in self._runs.values():
                run.flag.set()
        for driver in drivers:
            driver.join()
        self._pool.shutdown()

    def _run_of(self, dataset: Dataset) -> _Run | None:
        run = self._runs.get(dataset.workspace.id)
        return run if run and run.dataset_id == dataset.id else None

    def _wake(self, workspace: Workspace) -> None:
        with self._lock:
            if workspace.id not in self._drivers and not self._closed:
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
                self.problems[dataset.id] = f"The sweep stopped. {error}"

    def _next_dataset(self, workspace: Workspace) -> Dataset | None:
        """Under the lock, so that a sweep started just as the driver leaves is not missed."""
        with self._lock:
            for dataset in [] if self._closed else list_datasets(workspace):
                active = any(trial.active for trial in trials.list_trials(dataset))
                if active and dataset.id not in self.problems:
                    self._runs[workspace.id] = _Run(dataset.id)
                    return dataset
            del self._drivers[workspace.id]
            self._runs.pop(workspace.id, None)
            return None

    def _sweep(self, dataset: Dataset, run: _Run) -> None:
        entries = {one.id: Entry.of(one) for one in trials.list_trials(dataset) if one.active}
        with cancelled_by(run.flag):
            rehearse([entry.settings for entry in entries.values() if entry.settings])
        run.began = time.monotonic()

        def work(job: Job) -> list[Scored]:
            with cancelled_by(run.flag), self._memory.reserve(job.memory):
                give_way = partial(self._give_way, repeat(1, _MOST_PAUSES))
                return job.run(example_of(dataset, job.pair), give_way)

        for job, scores in as_finished(self._pool, work, jobs_for(dataset, entries)):
            with dataset.database.transaction():
                for scored in scores:
                    trials.save_score(dataset, job.pair, *scored)
            run.done += len(scores)
        trials.retire_finished(dataset)

    def _give_way(self, pauses: Iterator[int]) -> None:
        check_cancelled()
        while not self._others_idle() and next(pauses, 0):
            time.sleep(_PAUSE)
