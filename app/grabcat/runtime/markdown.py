"""Escaping text that people typed, so that Markdown does not read it as formatting."""

import re

_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&$^{}@]|^[-+=:]|:(?=[/\w])|(?<=www)\.", re.IGNORECASE)


def one_line(text: str) -> str:
    return " ".join("".join(mark if mark.isprintable() else " " for mark in text).split())


def markdown_line(text: str) -> str:
    escaped = _MARKDOWN.sub(r"\\\g<0>", one_line(text))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)


def markdown(text: str) -> str:
    """Escape the text, and make each of its lines a paragraph."""
    return "\n\n".join(filter(None, map(markdown_line, text.splitlines())))
