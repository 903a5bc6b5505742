"""Escaping users' text for LaTeX and CSV, so that it is never run as a command or formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

from grabcat.runtime.markdown import one_line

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
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "–": "--",
    "—": "---",
    "“": "``",
    "”": "''",
    "\N{LEFT SINGLE QUOTATION MARK}": "`",
    "’": "'",
}
_LATEX_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True)
)


def latex(text: str) -> str:
    """Escape text as ASCII LaTeX. Unsupported characters become ?, or pdfLaTeX would stop."""
    return "".join(map(_latex_character, unicodedata.normalize("NFC", one_line(text))))


def _latex_character(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    base, marks = parts[0], parts[1:]
    if not base.isascii() or not marks:
        return _LATEX.get(character, character if character.isascii() else "?")
    if not base.isalpha():
        return "?"
    return f"\\{_LATEX_ACCENTS[marks[0]]}{{{base}}}" if marks[0] in _LATEX_ACCENTS else base


def as_cell(text: str) -> str:
    return re.sub(r"^(?=[-=+@])", "'", one_line(text))


def spreadsheet(lines: Iterable[Sequence[str]]) -> bytes:
    """CSV in which no cell can run as a formula. The byte order mark tells Excel it is UTF-8."""
    file = io.StringIO()
    # Some spreadsheets split at semicolons too, unless the cell is quoted.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerows(map(as_cell, line) for line in lines)
    return file.getvalue().encode("utf-8-sig")
