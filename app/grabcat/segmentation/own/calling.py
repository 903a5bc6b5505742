"""Calling a student's function with a fixed seed, on copies of the data.

If it fails, the error message gives the line in the student's file.
"""

import random
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from grabcat.runtime.arrays import Array
from grabcat.runtime.errors import PluginError, TooSlowError
from grabcat.segmentation.provenance import Plugin

UserFunction = Callable[..., Any]

MOST_SECONDS = 30


class NotWritten(PluginError):
    """The student has not filled in this function of the starter file yet."""


class Returned(NamedTuple):
    value: Array
    seconds: float


@dataclass(frozen=True)
class OwnCode:
    """A function that was passed in from Python. It runs in this process, without a time limit."""

    name: str
    explanation: str
    function: UserFunction | None = None
    plugin: Plugin | None = None

    def prepare(self) -> None:
        """Do any set-up that must not be counted in the function's running time."""

    def run(
        self, arguments: Sequence[object], seed: int = 0, seconds: float = MOST_SECONDS
    ) -> Returned:
        assert self.function is not None
        return call(self.function, self.name, arguments, seed)


def call(function: UserFunction, name: str, arguments: Sequence[object], seed: int) -> Returned:
    # Arguments and result are copied, so the student's code cannot change our cached arrays.
    copies = [one.copy() if isinstance(one, np.ndarray) else one for one in arguments]
    source = getattr(getattr(function, "__code__", None), "co_filename", "")
    with _seeded(seed):
        began = perf_counter()
        try:
            value = function(*copies)
        except NotImplementedError as error:
            raise NotWritten(f"{name} is not written yet.") from error
        except (Exception, SystemExit) as error:
            kind = TooSlowError if isinstance(error, MemoryError) else PluginError
            raise kind(f"{name} failed: {describe(error, source)}") from error
        seconds = perf_counter() - began
    return Returned(_as_numbers(value, name), seconds)


def describe(error: BaseException, source: str) -> str:
    place = place_in(traceback.extract_tb(error.__traceback__), source)
    return f"{type(error).__name__}: {error}{place}"


def place_in(frames: Iterable[traceback.FrameSummary], source: str) -> str:
    """Return " (file, line n)" for the innermost frame in the file `source`, or "" if none."""
    lines = [frame.lineno for frame in frames if frame.filename == source]
    return f" ({Path(source).name}, line {lines[-1]})" if lines else ""


def _as_numbers(value: object, name: str) -> Array:
    hint = " It returned None; is a return statement missing?" if value is None else ""
    try:
        array = np.array(value)
    except ValueError:  # parts of different shapes, such as labels and centres
        array, hint = np.array(None), f" It returned a {type(value).__name__} of several things."
    if array.dtype.kind not in "biuf":
        raise PluginError(f"{name} must return one array of real numbers.{hint}")
    if not np.isfinite(array).all():
        raise PluginError(f"{name} returned NaN or infinity. Does it divide by zero?")
    return array


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the global random generators, which student code uses, and restore them afterwards."""
    numpy_state, python_state = np.random.get_state(), random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)
