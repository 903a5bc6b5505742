"""Keeping references such as "Figures 3 and 5" or "rows 6–8" correct after renumbering.

When a text is saved, each number is linked to the id of its figure or row. When the text is shown,
each number is replaced by the current number of that figure or row.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from grabcat.store.figures import MOST_FIGURES, Citation, SavedText
from grabcat.store.trials import MOST_TRIALS

Kind = Literal["figure", "row"]

_MISSING = r"\[missing: was (\d{1,4})\]"
_NUMBER = r"[1-9]\d{0,3}(?!\d|[.,]\d+ ?%|\.\d| ?%)"
_ITEM = re.compile(rf"{_MISSING}|({_NUMBER})(?:(?: ?[-–] ?| to | through )({_NUMBER}))?")
_BETWEEN = r"(?:,? (?:and|or|&|vs\.?|versus) |, ?| ?/ ?)#?"
_MENTION = re.compile(
    rf"\b(?P<word>fig(?:ure)?|row)(?P<plural>s)?\.?\s?#?(?P<items>(?:{_ITEM.pattern})"
    rf"(?:{_BETWEEN}(?:{_ITEM.pattern}))*)",
    re.IGNORECASE,
)
# A number followed by these words refers to another document, not to this report.
_ELSEWHERE = re.compile(
    r" (?:of|in|from) the (?:homework|handout|assignment|lecture|slides|book|paper|image|photo)",
    re.IGNORECASE,
)
_LONGEST_RANGE = 100


class Numbering(BaseModel):
    """The ids of the figures and of one dataset's rows, in the order that numbers them."""

    dataset: str = ""
    figure: list[str] = Field([], max_length=MOST_FIGURES)
    row: list[str] = Field([], max_length=MOST_TRIALS)

    def target(self, kind: Kind, number: int) -> str | None:
        ids: list[str] = getattr(self, kind)
        return ids[number - 1] if 1 <= number <= len(ids) else None

    def number(self, kind: Kind, target: str) -> int | None:
        ids: list[str] = getattr(self, kind)
        return ids.index(target) + 1 if target in ids else None


def cited(text: str, numbering: Numbering, before: SavedText | None = None) -> SavedText:
    """Find the citations in `text`, and link them to their targets in `numbering`.

    A "[missing]" mark keeps the target it had in `before`, because a row returns when its plugin is
    loaded again.
    """
    earlier = {
        (citation.kind, number): target
        for citation in (before.citations or [] if before else [])
        for number, target in zip(citation.numbers, citation.targets, strict=True)
        if target and not numbering.number(citation.kind, target)
    }
    citations = []
    for kind, item in _items(text):
        if item[1]:
            numbers = [int(item[1])]
            targets: list[str | None] = [earlier.get((kind, numbers[0]), "missing")]
        else:
            numbers = list(range(int(item[2]), int(item[3] or item[2]) + 1))[: _LONGEST_RANGE + 1]
            targets = [numbering.target(kind, number) for number in numbers]
        if 0 < len(numbers) <= _LONGEST_RANGE:
            citations.append(Citation(*item.span(), kind, numbers, targets))
    return SavedText(text, citations=citations)


def with_loose_ends_tied(saved: SavedText, numbering: Numbering) -> SavedText:
    """Link the numbers that were cited before their figure or row existed, if it exists now."""
    if saved.citations is None:
        return cited(saved.text, numbering)._replace(revision=saved.revision)

    def tied(one: Citation) -> Citation:
        pairs = zip(one.numbers, one.targets, strict=True)
        return one._replace(
            targets=[target or numbering.target(one.kind, n) for n, target in pairs]
        )

    return saved._replace(citations=list(map(tied, saved.citations)))


def as_shown(saved: SavedText, numbering: Numbering) -> str:
    text = saved.text
    for citation in reversed(saved.citations or []):
        now = _numbers_now(citation, numbering)
        if now != citation.numbers or text[citation.start] == "[":
            text = text[: citation.start] + _in_words(citation.numbers, now) + text[citation.end :]
    return text


def broken(saved: SavedText, numbering: Numbering, printed_rows: Sequence[int]) -> list[str]:
    """Describe each citation of a figure or row that is not in the report."""
    problems = []
    for citation in saved.citations or []:
        kind = citation.kind
        for was, now in zip(citation.numbers, _numbers_now(citation, numbering), strict=True):
            if now is None:
                problems.append(f"This cites the former {kind} {was}, which is not in this report.")
            elif not numbering.target(kind, now):
                problems.append(f"This cites {kind} {now}, and there is none yet.")
            elif kind == "row" and now not in printed_rows:
                problems.append(f"This cites row {now}, which is not finished.")
    return list(dict.fromkeys(problems))


def _items(text: str) -> Iterator[tuple[Kind, re.Match[str]]]:
    for mention in _MENTION.finditer(text):
        if _ELSEWHERE.match(text, mention.end()):
            continue
        items = list(_ITEM.finditer(text, *mention.span("items")))
        # In "in row 3, 12 images fail", only the first number is a row's.
        if not mention["plural"] and len(items) > 1 and text[items[0].end()] == ",":
            listed = re.search(r" (and|or|&) ", text[items[1].end() : mention.end()])
            items = items if listed else items[:1]
        for item in items:
            yield "row" if mention["word"].lower() == "row" else "figure", item


def _numbers_now(citation: Citation, numbering: Numbering) -> list[int | None]:
    pairs = zip(citation.numbers, citation.targets, strict=True)
    return [numbering.number(citation.kind, target) if target else was for was, target in pairs]


def _in_words(before: list[int], now: list[int | None]) -> str:
    present = sorted(number for number in now if number)
    missing = [f"[missing: was {was}]" for was, one in zip(before, now, strict=True) if not one]
    in_a_run = len(present) > 1 and present[-1] - present[0] == len(present) - 1
    *first, last = ([f"{present[0]}–{present[-1]}"] if in_a_run else [*map(str, present)]) + missing
    return f"{', '.join(first)} and {last}" if first else last
