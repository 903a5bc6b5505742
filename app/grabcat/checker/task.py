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
    smaller: Callable[[Case], Iterable[Case]]  # fair cases with a little left out
    same: Callable[[Array, Array], bool]
    mistakes: list[Mistake]
    course_file: str
    course_case: Callable[[Mapping[str, Array]], Case]
    # From the failing cases and what was returned, where no known mistake gives the same answers.
    guess_cause: Callable[[list[tuple[Case, Array | None]]], str] = lambda _: ""
