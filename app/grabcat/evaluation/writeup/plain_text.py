"""Writing people's text into formats that would otherwise act on it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # these would be options after \\
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "×": r"$\times$",
}
_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&$^{}@]|^[-+=:]|:(?=[/\w])|(?<=www)\.", re.IGNORECASE)


def one_line(text: str) -> str:
    return " ".join("".join(mark if mark.isprintable() else " " for mark in text).split())


def markdown_line(text: str) -> str:
    escaped = _MARKDOWN.sub(r"\\\g<0>", one_line(text))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)


def markdown(text: str) -> str:
    """Each line becomes a paragraph."""
    return "\n\n".join(filter(None, map(markdown_line, text.splitlines())))


def latex(text: str) -> str:
    return one_line(text).translate(str.maketrans(_LATEX))


def spreadsheet(lines: Iterable[Sequence[str]]) -> bytes:
    """CSV in which no cell can run as a formula. The byte order mark tells Excel it is UTF-8."""
    file = io.StringIO()
    # Some spreadsheets split at semicolons too, unless the cell is quoted.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerows(
        [re.sub(r"^(?=[-=+@])", "'", one_line(cell)) for cell in line] for line in lines
    )
    return file.getvalue().encode("utf-8-sig")
