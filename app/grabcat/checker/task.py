"""What the checker knows about one of the homework's functions."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from grabcat.runtime.arrays import Array

Case = dict[str, Any]  # a call's arguments, by name and in order


class Fault(NamedTuple):
    expected: Array | None  # one right answer, if there is one to show
    explanation: str = ""


class Mistake(NamedTuple):
    cause: str
    imitate: Callable[..., Array]  # gives what code with this mistake returns


class Task(NamedTuple):
    name: str
    cases: Callable[[], Iterable[Case]]
    judge: Callable[[Case, Array], Fault | None]
    smaller: Callable[[Case], Iterable[Case]]  # yields valid cases that are a little smaller
    same: Callable[[Array, Array], bool]
    mistakes: list[Mistake]
    course_file: str
    course_case: Callable[[Mapping[str, Array]], Case]
    # Guesses the cause from the failing cases and their results, if no known mistake matches.
    guess_cause: Callable[[list[tuple[Case, Array | None]]], str] = lambda _: ""
