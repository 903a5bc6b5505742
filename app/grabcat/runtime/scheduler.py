"""The scheduler, which starts a job only once both a thread and its memory are free."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar

from grabcat.runtime.cancel import Cancelled, cancelled_by, check_cancelled, is_cancelled
from grabcat.runtime.errors import BusyError
from grabcat.runtime.heap import trim_heap
from grabcat.runtime.parallel import THREADS

Result = TypeVar("Result")


class Priority(IntEnum):
    """Each priority has its own threads, so a click or the lab never waits behind long jobs."""

    QUICK = 0  # takes a fraction of a second, whatever the input
    SMALL = 1  # needs at most SMALL_BYTES, which are not counted against the budget
    LARGE = 2
    BATCH = 3  # nobody is waiting for it; it is stopped if another job needs its memory


SMALL_BYTES = 64 * 2**20
_THREADS = {Priority.QUICK: 3, Priority.SMALL: 4, Priority.LARGE: 3, Priority.BATCH: THREADS}
_TRIMMED_BYTES = 100 * 2**20  # decoding a photo takes more than this; a click takes less
_MOST_WAITING, _MOST_WAITING_EACH = 200, 40  # for each priority
# One job reserves at most this share of the budget, so others can still run beside a huge job.
_LARGEST_SHARE = 0.75


class Job(Future[Result]):
    """A future that ends with `Cancelled` when it is cancelled.

    A waiting job ends at once. A running job ends at its next call of `check_cancelled`.
    """

    def __init__(
        self,
        work: Callable[[], Result],
        user: Hashable,
        priority: Priority,
        memory: int,
        turn: int,
        wake: Callable[[], None],
    ) -> None:
        super().__init__()
        self.user, self.priority, self.memory = user, priority, memory
        self._work, self._context = work, copy_context()
        self.order = priority, turn, time.monotonic()
        self.stopping = threading.Event()
        self._wake = wake

    def run(self) -> Result:
        """Run the work with the context variables of the code that submitted it."""

        def cancellable() -> Result:
            with cancelled_by(self.stopping):
                return self._work()

        return self._context.run(cancellable)

    def cancel(self) -> bool:
        if not self.done():
            self.stopping.set()
            self._wake()
        return False


class Scheduler:
    """Runs jobs within a memory budget, and shares the threads fairly between users.

    Users take turns by start-time fair queueing (Goyal, Vin and Cheng, 1996). A job may overtake
    one that is waiting for memory only if this cannot delay the waiting job, as in EASY backfilling
    (Lifka, 1995).
    """

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._pool = ThreadPoolExecutor(sum(_THREADS.values()), thread_name_prefix="grabcat-job")
        self._changed = threading.Condition()
        self._waiting: list[Job[Any]] = []
        self._running: list[Job[Any]] = []
        self._turn = 0
        self._next_turns: dict[Hashable, int] = {}
        self.closed = False

    def submit(
        self,
        work: Callable[[], Result],
        user: Hashable = None,
        memory: int = 0,
        priority: Priority | None = None,
    ) -> Job[Result]:
        """Queue a job that needs `memory` bytes. By default that also decides its priority."""
        if priority is None:
            priority = Priority.SMALL if memory <= SMALL_BYTES else Priority.LARGE
        most = int(_LARGEST_SHARE * self._memory) if priority >= Priority.LARGE else 0
        with self._changed:
            self._check_room(user, priority)
            turn = max(self._turn, self._next_turns.get(user, 0))
            self._next_turns[user] = turn + 1
            job = Job(work, user, priority, min(memory, most), turn, self._admit)
            self._waiting.append(job)
            self._admit()
        return job

    @property
    def has_backlog(self) -> bool:
        with self._changed:
            return any(job.priority != Priority.BATCH for job in self._waiting)

    def give_way(self, most_seconds: float) -> None:
        """Pause a batch job while more urgent jobs run, for at most `most_seconds`."""

        def may_go_on() -> bool:
            return is_cancelled() or all(job.priority == Priority.BATCH for job in self._running)

        with self._changed:
            self._changed.wait_for(may_go_on, most_seconds)
        check_cancelled()

    def cancel_batch(self, user: Hashable) -> None:
        self._cancel(lambda job: job.user == user and job.priority == Priority.BATCH)

    def stop(self) -> None:
        """Cancel every job and refuse new ones, without waiting."""
        self.closed = True
        self._cancel(lambda _: True)

    def close(self) -> None:
        self.stop()
        self._pool.shutdown()

    def _cancel(self, chosen: Callable[[Job[Any]], bool]) -> None:
        with self._changed:
            for job in filter(chosen, self._waiting + self._running):
                job.stopping.set()
            self._admit()

    def _check_room(self, user: Hashable, priority: Priority) -> None:
        if self.closed:
            raise Cancelled
        users = [job.user for job in self._waiting if job.priority == priority]
        full = len(users) >= _MOST_WAITING or users.count(user) >= _MOST_WAITING_EACH
        if full and priority != Priority.BATCH:
            raise BusyError("GrabCat is busy. Try again in a moment.")

    def _admit(self) -> None:
        """Start, in order, every waiting job for which there is a thread and enough memory."""
        with self._changed:
            short_of_memory = None  # the first job that is waiting only for memory
            for job in sorted(self._waiting, key=lambda job: job.order):
                if job.stopping.is_set():
                    self._waiting.remove(job)
                    job.set_exception(Cancelled())
                elif not self._has_thread(job):
                    continue
                elif self._has_memory(job, short_of_memory):
                    self._waiting.remove(job)
                    self._running.append(job)
                    self._turn = max(self._turn, job.order[1])
                    self._pool.submit(self._run, job)
                elif short_of_memory is None:
                    short_of_memory = job
            if short_of_memory and short_of_memory.priority != Priority.BATCH:
                for job in self._running:
                    if job.priority == Priority.BATCH:
                        job.stopping.set()
            self._changed.notify_all()

    def _has_thread(self, job: Job[Any]) -> bool:
        """Whether a thread is free for the job. No user gets all of them, except in a batch."""
        threads = _THREADS[job.priority]
        users = [other.user for other in self._running if other.priority == job.priority]
        within_share = job.priority == Priority.BATCH or users.count(job.user) < threads - 1
        return len(users) < threads and within_share

    def _has_memory(self, job: Job[Any], ahead: Job[Any] | None) -> bool:
        if job.memory + sum(other.memory for other in self._running) > self._memory:
            return False
        if ahead is None:
            return True
        passed = sum(other.memory for other in self._running if other.order > ahead.order)
        return job.priority != Priority.BATCH and job.memory + passed + ahead.memory <= self._memory

    def _run(self, job: Job[Any]) -> None:
        try:
            finish = partial(job.set_result, job.run())
        except BaseException as error:
            finish = partial(job.set_exception, error)
        if job.priority == Priority.LARGE and job.memory > _TRIMMED_BYTES:
            trim_heap()
        with self._changed:
            self._running.remove(job)
            self._admit()
        finish()
