"""Escaping text that people typed, so that Markdown does not read it as formatting."""

import re

# Markup, and the marks that would turn an address into a link.
_MARKDOWN = re.compile(
    r"[\\`*_\[\]<>#|~&$^{}@]|^[-+=:]|:(?=[/\w])|(?<=www)\.|(?<=/lab)\?", re.IGNORECASE
)
_JOINERS = "\u200c\u200d"  # invisible, but Persian words and many emoji need them


def one_line(text: str) -> str:
    marks = (mark if mark.isprintable() or mark in _JOINERS else " " for mark in text)
    return " ".join("".join(marks).split())


def markdown_line(text: str) -> str:
    escaped = _MARKDOWN.sub(r"\\\g<0>", one_line(text))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)


def markdown(text: str) -> str:
    """Escape the text, and make each of its lines a paragraph."""
    return "\n\n".join(filter(None, map(markdown_line, text.splitlines())))
