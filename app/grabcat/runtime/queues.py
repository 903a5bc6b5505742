"""Bounded queues of work in which the owners take turns."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from grabcat.runtime.errors import BusyError

Result = TypeVar("Result")
_Job = tuple[Callable[[], Any], Future[Any]]


class WorkQueue:
    """No owner gets every thread, or more than `most_each` of the `most_waiting` places."""

    def __init__(self, name: str, threads: int, most_waiting: int, most_each: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=f"grabcat-{name}")
        self._threads, self._most_waiting, self._most_each = threads, most_waiting, most_each
        self._lock = threading.Lock()
        self._waiting: dict[Hashable, deque[_Job]] = {}  # the owner served longest ago comes first
        self._running: Counter[Hashable] = Counter()

    def submit(self, owner: Hashable, work: Callable[[], Result]) -> Future[Result]:
        """Queue `work`. Cancelling the future before it starts gives up its place."""
        future: Future[Result] = Future()
        with self._lock:
            self._drop_cancelled()
            if (
                sum(map(len, self._waiting.values())) >= self._most_waiting
                or len(self._waiting.get(owner, ())) >= self._most_each
            ):
                raise BusyError("GrabCat is busy. Try again in a moment.")
            self._waiting.setdefault(owner, deque()).append((work, future))
            self._start_next()
        return future

    @property
    def idle(self) -> bool:
        return not self._running

    @property
    def has_free_thread(self) -> bool:
        with self._lock:
            return not self._waiting and self._running.total() < self._threads

    def close(self) -> None:
        with self._lock:
            for jobs in self._waiting.values():
                for _, future in jobs:
                    future.cancel()
            self._waiting.clear()
        self._pool.shutdown()

    def _drop_cancelled(self) -> None:
        live = {
            owner: deque(job for job in jobs if not job[1].cancelled())
            for owner, jobs in self._waiting.items()
        }
        self._waiting = {owner: jobs for owner, jobs in live.items() if jobs}

    def _start_next(self) -> None:
        owner = min(self._waiting, key=lambda owner: self._running[owner], default=None)
        if (
            not self._waiting
            or self._running.total() == self._threads
            or self._running[owner] >= max(1, self._threads - 1)
        ):
            return
        jobs = self._waiting.pop(owner)
        job = jobs.popleft()
        if jobs:
            self._waiting[owner] = jobs
        self._running[owner] += 1
        self._pool.submit(self._run, owner, *job)

    def _run(self, owner: Hashable, work: Callable[[], Any], future: Future[Any]) -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        finally:
            with self._lock:
                self._running -= Counter([owner])
                self._start_next()
