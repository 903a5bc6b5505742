"""Worker processes, for code that may crash or never end. A thread could not be killed."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.errors import GrabCatError
from grabcat.runtime.parallel import THREADS

Result = TypeVar("Result")

_SECONDS_TO_START = 60
_SECONDS_TO_ANSWER = 1  # extra time for a worker that has timed out to send its stack


class WorkerCrashed(GrabCatError):
    """The process ended without an answer."""


class WorkerTimedOut(GrabCatError):
    """The process ran too long and was killed. `frames` is its stack, if it could send that."""

    def __init__(self, frames: list[traceback.FrameSummary]) -> None:
        super().__init__("This took too long, and was stopped.")
        self.frames = frames


def in_worker(function: Callable[..., Result], *arguments: object, seconds: float) -> Result:
    """Call a top-level function in another process. Cancelling the job kills that process."""
    worker = _borrow()
    try:
        result, error = worker.call(function, arguments, seconds)
    except BaseException:
        worker.kill()
        raise
    _give_back(worker)
    if error:
        raise error
    return cast(Result, result)


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # forking a threaded process can deadlock
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=[theirs], daemon=True)
        self.process.start()
        theirs.close()
        self._started = False

    def call(self, function: object, arguments: object, seconds: float) -> tuple[Any, Any]:
        try:
            if not self._started:
                self._started = self._receive(_SECONDS_TO_START)
            self._pipe.send((function, arguments, seconds))
            result, error, frames = self._receive(seconds + _SECONDS_TO_ANSWER)
        except (EOFError, OSError):
            raise WorkerCrashed("Python crashed on this, or ran out of memory.") from None
        if frames is not None:
            raise WorkerTimedOut(frames)
        return result, error

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()

    def _receive(self, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        while not self._pipe.poll(0.05):
            check_cancelled()
            if time.monotonic() > deadline:
                raise WorkerTimedOut([])
        return self._pipe.recv()


_idle: list[_Worker] = []
_idle_lock = threading.Lock()


def _borrow() -> _Worker:
    with _idle_lock:
        while _idle:
            if (worker := _idle.pop()).process.is_alive():
                return worker
    return _Worker()


def _give_back(worker: _Worker) -> None:
    with _idle_lock:
        if len(_idle) < THREADS:
            _idle.append(worker)
            return
    worker.kill()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    sys.stdout = sys.stderr  # a command's standard output may be a picture or JSON
    threading.Thread(target=_exit_with_parent, daemon=True).start()

    def report_place() -> None:
        frame = sys._current_frames()[cast(int, threading.main_thread().ident)]
        places = [(one.filename, one.lineno, one.name) for one in traceback.extract_stack(frame)]
        pipe.send((None, None, [traceback.FrameSummary(*place) for place in places]))

    pipe.send(True)
    while True:
        try:
            function, arguments, seconds = pipe.recv()
        except EOFError:
            return
        alarm = threading.Timer(seconds, report_place)
        alarm.start()
        try:
            answer: tuple[object, ...] = function(*arguments), None, None
        except Exception as error:
            answer = None, error, None
        alarm.cancel()
        alarm.join()  # so that two answers are never sent at once
        pipe.send(answer)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
