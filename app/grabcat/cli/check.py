"""`grabcat check`."""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from grabcat.checker import verdicts
from grabcat.checker.verdicts import Verdict
from grabcat.cli.options import EXISTING_FILE
from grabcat.cli.output import explaining_compiles


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.argument("test_data", type=click.Path(exists=True, path_type=Path), required=False)
@explaining_compiles()
def check(file: Path, test_data: Path | None) -> None:
    """Check the functions in FILE, a file that `grabcat starter` made.

    If you give TEST_DATA, the folder with the course's .mat files, the functions are checked
    against those too. The exit status is 1 if a function is wrong.
    """
    wrong = False
    for verdict in verdicts.check(file, test_data):
        click.echo("\n".join(_lines(verdict)))
        wrong |= verdict.failure is not None
    sys.exit(int(wrong))


def _lines(verdict: Verdict) -> Iterator[str]:
    name = click.style(verdict.name, bold=True)
    if not verdict.cases:
        yield f"{name} is not written yet, or has another name."
    elif not (failure := verdict.failure):
        course = f", including {verdict.course_file}" if verdict.course_file else ""
        yield f"{name} {click.style('passed', 'green')} all {verdict.cases} cases{course}."
    else:
        yield f"{name} is {click.style('wrong', 'red')}. The smallest case found that fails:"
        shown = failure.case | {"Expected": failure.fault.expected, "Returned": failure.returned}
        yield from (_value(label, value) for label, value in shown.items() if value is not None)
        cause = f"Likely cause: {verdict.cause}" if verdict.cause else ""
        for sentence in filter(None, [failure.fault.explanation, cause]):
            yield textwrap.fill(sentence, 88, initial_indent="  ", subsequent_indent="  ")
        yield ""


def _value(label: str, value: object) -> str:
    """Format one value. Arguments are written as Python, so the student can paste them."""
    start = f"    {label} = " if label.islower() else f"  {label}: "
    if not isinstance(value, np.ndarray):
        return f"{start}{value}"
    end = ""
    if label.islower():
        start, end = f"{start}np.array(", ", np.uint8)" if value.dtype == np.uint8 else ")"
    with np.printoptions(precision=4, suppress=True, threshold=200, edgeitems=2, linewidth=88):
        return start + np.array2string(value, separator=", ", prefix=start) + end
