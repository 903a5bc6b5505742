"""Running a whole sweep, with nothing stored, on any `concurrent.futures` executor."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial

import cloudpickle

from grabcat.runtime.assets import USUAL_MODELS, ModelSource
from grabcat.runtime.errors import GrabCatError
from grabcat.runtime.parallel import THREADS, as_finished, spans
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.sweep import outcomes, rehearse
from grabcat.scoring.table import Outcome, Tally
from grabcat.segmentation.cost import timed_plan
from grabcat.segmentation.own.speed import LIMITS, Limit
from grabcat.segmentation.settings import Settings

# Called with a pair and its outcomes, keyed by index in the sweep. It may be called several times
# for one pair.
Finished = Callable[[Pair, dict[int, Outcome]], object]

# The number of workers to assume for an executor that does not report it, such as a cluster.
_ASSUMED_WORKERS = 512
# One pair's sweep is split into at most this many tasks, because each task decodes the photo.
_MOST_PARTS = 4
_QUEUED_BYTES = 2**30  # of photos and masks, counting a byte for each pixel

_rehearsed: set[str] = set()  # ids of the sweeps that this process has warmed up for


@dataclass(frozen=True)
class _Task:
    sweep_id: str
    pair: Pair
    sweep: Sequence[Settings]
    places: range
    models: ModelSource
    limits: dict[str, Limit]

    def __call__(self) -> dict[int, Outcome]:
        if self.sweep_id not in _rehearsed:
            LIMITS.update(self.limits)  # so that every worker clusters at the same size
            rehearse(self.sweep, self.models)
            _rehearsed.add(self.sweep_id)
        part = [self.sweep[place] for place in self.places]
        return dict(zip(self.places, outcomes(self.pair, part, self.models), strict=True))

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the files' contents and a notebook's functions too, for another process."""
        photo, mask = (partial(bytes, read()) for read in (self.pair.photo, self.pair.mask))
        fields = vars(self) | {"pair": replace(self.pair, photo=photo, mask=mask)}
        return _unpickled, (cloudpickle.dumps(fields),)


def _unpickled(fields: bytes) -> _Task:
    return _Task(**cloudpickle.loads(fields))


def _carry_out(task: _Task) -> dict[int, Outcome]:
    return task()


def run_sweep(
    pairs: Sequence[Pair],
    sweep: Sequence[Settings],
    executor: Executor | None = None,
    finished: Finished = lambda *_: None,
    models: ModelSource = USUAL_MODELS,
) -> list[Tally]:
    if not sweep:
        return []
    tallies, sweep_id = [Tally(settings) for settings in sweep], secrets.token_hex(8)
    # The largest go first, so that none is left running alone at the end.
    pairs = sorted(pairs, key=lambda pair: -pair.size.pixels)
    rehearse(sweep, models)
    _rehearsed.add(sweep_id)
    for settings in sweep:
        with suppress(GrabCatError):  # scoring each image will report the error
            timed_plan(pairs[0].size, settings)

    with nullcontext(executor) if executor else _threads_for(sweep) as pool:
        workers: int = getattr(pool, "_max_workers", _ASSUMED_WORKERS)
        parts = min(-(-workers // len(pairs)), _MOST_PARTS)

        def tasks() -> Iterator[_Task]:
            for pair in pairs:
                for span in spans(len(sweep), 1, parts):
                    yield _Task(sweep_id, pair, sweep, range(*span), models, dict(LIMITS))

        def submit(task: _Task) -> Future[dict[int, Outcome]]:
            return pool.submit(_carry_out, task)

        typical = pairs[len(pairs) // 2].size.pixels
        queued = min(2 * workers, max(_QUEUED_BYTES // typical, 2 * THREADS))
        for task, scored in as_finished(submit, tasks(), queued):
            for place, outcome in scored.items():
                tallies[place].add(outcome)
            finished(task.pair, scored)
    return tallies


def _threads_for(sweep: Sequence[Settings]) -> Executor:
    """Use one thread if a user's method runs in this process, since random seeds are global."""
    shares_seeds = any(one.method.code and not one.method.code.plugin for one in sweep)
    return ThreadPoolExecutor(1 if shares_seeds else THREADS)
