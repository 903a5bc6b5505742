"""Spreading one job's kernel calls over the processor's cores."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice, pairwise
from pathlib import Path
from typing import TypeVar

from grabcat.runtime.cancel import check_cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """Count the cores that this process may use, given its CPU affinity and container quota."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    with suppress(OSError, ValueError):
        quota, period = map(int, quota_file.read_bytes().split())
        return min(cores, math.ceil(quota / period))
    return cores


THREADS = min(usable_cores(), 8)
_helpers = ThreadPoolExecutor(8, thread_name_prefix="grabcat-kernel")
_on_one_core = ContextVar("on_one_core", default=False)


def spans(length: int, least: int, most_spans: int = 16) -> list[tuple[int, int]]:
    """Split `range(length)` into (start, stop) spans of at least `least` items.

    The split does not depend on the number of threads. So sums over the spans have the same
    rounding errors on every machine.
    """
    count = max(1, min(length // max(least, 1), most_spans))
    return list(pairwise(length * index // count for index in range(count + 1)))


@contextmanager
def on_one_core() -> Iterator[None]:
    """Make `parallel_map` use only this thread. Use it when all the cores are already busy."""
    token = _on_one_core.set(True)
    try:
        yield
    finally:
        _on_one_core.reset(token)


def _unless_cancelled(function: Callable[[Item], Result], item: Item) -> Result:
    check_cancelled()
    return function(item)


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Return `[function(item) for item in items]`, computed on several threads.

    The calling thread also works, and it waits only for pool threads that have started. So a busy
    pool can slow a job down, but cannot cause a deadlock.
    """
    if len(items) == 1 or _on_one_core.get():
        return [_unless_cancelled(function, item) for item in items]
    waiting = deque(enumerate(items))
    results: dict[int, Result] = {}

    def work() -> None:
        while True:
            try:
                index, item = waiting.popleft()
            except IndexError:
                return
            results[index] = _unless_cancelled(function, item)

    helpers = [_helpers.submit(work) for _ in range(min(THREADS, len(items)) - 1)]
    try:
        work()
    finally:
        waiting.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[index] for index in range(len(items))]


def as_finished(
    submit: Callable[[Item], Future[Result]], items: Iterable[Item], at_once: int = THREADS
) -> Iterator[tuple[Item, Result]]:
    """Yield (item, result) as each finishes. At most `at_once` run together, to limit memory."""
    waiting = iter(items)
    running: dict[Future[Result], Item] = {}
    try:
        while True:
            for item in islice(waiting, at_once - len(running)):
                running[submit(item)] = item
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        for future in running:
            future.cancel()
