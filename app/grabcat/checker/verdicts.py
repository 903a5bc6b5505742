"""Running a student's function on a task's cases, and finding the smallest one that fails."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.io

from grabcat.checker.clusters import WRAP_ADVICE, in_order, same_clusters
from grabcat.checker.features import NORMALIZE, POSITION_COLOR
from grabcat.checker.hac import HAC
from grabcat.checker.kmeans import KMEANS
from grabcat.checker.task import Case, Fault, Mistake, Task
from grabcat.runtime.arrays import Array
from grabcat.runtime.errors import InputError, PluginError, TooSlowError
from grabcat.segmentation.own.calling import NotWritten, OwnCode
from grabcat.segmentation.own.entries import checked_labels
from grabcat.segmentation.own.plugins import PluginFile

TASKS = [KMEANS, HAC, POSITION_COLOR, NORMALIZE]
_SECONDS_EACH = 10
_FEW_POINTS = 12  # shrinking a larger case is slow, so that is done only for the first failure
_COMPARED = 12  # the most failures that are collected and compared with the known mistakes


class Failure(NamedTuple):
    case: Case
    returned: Array | None  # None if the function raised an error
    fault: Fault
    timed_out: bool = False


class Verdict(NamedTuple):
    name: str
    cases: int = 0  # 0 if the function is not written
    failure: Failure | None = None  # the smallest failing case
    cause: str = ""
    course_file: str = ""  # the name of the course's test file, if one was used


def check(path: Path, course_folder: Path | None = None) -> Iterator[Verdict]:
    file, course = PluginFile.read(path), _course_files(course_folder) if course_folder else {}
    written = file.written()
    for task in TASKS:
        verdict = Verdict(task.name)
        if task.name in written:
            with suppress(NotWritten):
                verdict = _check(task, file.code(task.name), course.get(task.course_file))
        yield verdict


def _check(task: Task, code: OwnCode, course_file: Path | None) -> Verdict:
    cases = sorted(task.cases(), key=_size)
    if course_file:
        cases.append(_course_case(task, course_file))
    failures: list[Failure] = []
    for case in cases:
        if failure := _try(task, code, case):
            failures.append(failure)
            if failure.timed_out or len(failures) == _COMPARED:
                break
    verdict = Verdict(task.name, len(cases), course_file=course_file.name if course_file else "")
    if not failures:
        return verdict
    small = [one for one in failures[1:4] if _size(one.case)[0] <= _FEW_POINTS]
    shrunk = (_shrunk(task, code, one) for one in [failures[0], *small])
    smallest = min(shrunk, key=lambda failure: _size(failure.case))
    return verdict._replace(failure=smallest, cause=_cause(task, code, smallest, failures))


def _try(task: Task, code: OwnCode, case: Case) -> Failure | None:
    try:
        returned = code.run(list(case.values()), seconds=_SECONDS_EACH).value
        if task.same is same_clusters:
            returned = in_order(checked_labels(returned, task.name, len(case["points"])))
    except NotWritten:
        raise
    except PluginError as error:
        return Failure(case, None, Fault(None, str(error)), isinstance(error, TooSlowError))
    fault = task.judge(case, returned)
    return Failure(case, returned, fault) if fault else None


def _shrunk(task: Task, code: OwnCode, failure: Failure) -> Failure:
    while not failure.timed_out:
        tries = (_try(task, code, case) for case in task.smaller(failure.case))
        if not (smaller := next(filter(None, tries), None)):
            break
        failure = smaller
    return failure


def _cause(task: Task, code: OwnCode, shown: Failure, failures: list[Failure]) -> str:
    """Explain the failures, by a known mistake that gives the same wrong answers if possible.

    Many mistakes give the same answer on one small case, so a mistake must match most of the
    failures.
    """
    answered = [one for one in [shown, *failures] if one.returned is not None]
    scores = [sum(_explains(task, mistake, one) for one in answered) for mistake in task.mistakes]
    if max(scores) >= 0.7 * len(answered) > 0:
        return task.mistakes[scores.index(max(scores))].cause
    as_floats = {name: _as_float(value) for name, value in shown.case.items()}
    has_bytes = any(getattr(value, "dtype", None) == np.uint8 for value in shown.case.values())
    if has_bytes and not shown.timed_out and not _try(task, code, as_floats):
        return WRAP_ADVICE
    return task.guess_cause([(one.case, one.returned) for one in failures])


def _explains(task: Task, mistake: Mistake, failure: Failure) -> bool:
    assert failure.returned is not None
    with warnings.catch_warnings(action="ignore"):
        return task.same(mistake.imitate(**failure.case), failure.returned)


def _size(case: Case) -> tuple[int, int]:
    values = next(iter(case.values()))
    return values.size // values.shape[-1], values.size


def _as_float(value: object) -> object:
    return value.astype(float) if isinstance(value, np.ndarray) else value


def _course_files(folder: Path) -> dict[str, Path]:
    paths = folder.rglob("*.mat") if folder.is_dir() else [folder]
    names = [task.course_file for task in TASKS]
    if found := {path.name: path for path in sorted(paths) if path.name in names}:
        return found
    raise InputError(f"{folder} holds none of the course's test files, such as {names[0]}.")


def _course_case(task: Task, path: Path) -> Case:
    try:
        return task.course_case(scipy.io.loadmat(path))
    except Exception as error:  # SciPy raises errors of many kinds
        raise InputError(f"{path} is damaged, or is not the course's file.") from error
