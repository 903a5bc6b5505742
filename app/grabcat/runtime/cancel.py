"""Stopping work that nobody waits for any more."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_flag: ContextVar[threading.Event | None] = ContextVar("cancel_flag", default=None)


class Cancelled(Exception):
    """The job was cancelled."""


@contextmanager
def cancelled_by(flag: threading.Event) -> Iterator[None]:
    """Run the block so that `check_cancelled` raises in this thread once `flag` is set."""
    token = _flag.set(flag)
    try:
        yield
    finally:
        _flag.reset(token)


def is_cancelled() -> bool:
    flag = _flag.get()
    return flag is not None and flag.is_set()


def check_cancelled() -> None:
    """Raise `Cancelled` if the job was cancelled. Long jobs call this between their kernels."""
    if is_cancelled():
        raise Cancelled


@contextmanager
def holding(lock: "threading.Lock | threading.Semaphore") -> Iterator[None]:
    """Like `with lock`, but the job can be cancelled while it waits for the lock."""
    while not lock.acquire(timeout=0.05):
        check_cancelled()
    try:
        yield
    finally:
        lock.release()
