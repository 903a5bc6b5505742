"""What the homework asks for, against what a write-up has so far."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from grabcat.segmentation.settings import Canonical, canonical
from grabcat.store.figures import Figure, FigureKind
from grabcat.writeup.outline import HEADING, QUESTIONS, Writeup

FIGURES_NEEDED: dict[FigureKind, int] = {"successful": 3, "unsuccessful": 3, "composite": 2}
_ROWS_NEEDED = 10


class Check(NamedTuple):
    title: str
    have: int
    need: int
    section: str

    @property
    def done(self) -> bool:
        return self.have >= max(self.need, 1)


def checklist(writeup: Writeup) -> list[Check]:
    """List the checks in the order of the page's sections."""
    counts = figure_counts(writeup.figures)

    def answered(title: str, keys: Iterable[str], section: str) -> Check:
        answers = list(map(writeup.answer, keys))
        return Check(title, sum(map(bool, answers)), len(answers), section)

    def kept(title: str, kind: FigureKind, section: str) -> Check:
        return Check(title, counts[kind], FIGURES_NEEDED[kind], section)

    rows = sum(not (row.first.by_hand or row.outdated) for row in writeup.rows)
    return [
        answered("Name and course", HEADING, "heading"),
        answered("Features described", (one.key for one in writeup.techniques), "methods"),
        kept("Successful figures", "successful", "figures"),
        kept("Unsuccessful figures", "unsuccessful", "figures"),
        kept("Composites", "composite", "composites"),
        Check("Combinations scored", rows, _ROWS_NEEDED, "table"),
        answered("Questions answered", (q.key for q in QUESTIONS if not q.optional), "discussion"),
        *_citations_check(writeup),
    ]


def _citations_check(writeup: Writeup) -> list[Check]:
    citing = {key: text for key, text in writeup.texts.items() if text.citations}
    wrong = [key for key, text in citing.items() if writeup.problems(text)]
    section = f"text-{wrong[0]}" if wrong else "discussion"
    check = Check("References that hold", len(citing) - len(wrong), len(citing), section)
    return [check] if citing else []


def figure_counts(figures: list[Figure]) -> dict[FigureKind, int]:
    """Count the figures of each kind.

    Segmentations with the same settings count once. If they are kept as both kinds, they count as
    successful unless there are enough of those.
    """
    good, bad = (
        {_settings_of(figure) for figure in figures if figure.kind == kind}
        for kind in ("successful", "unsuccessful")
    )
    spare = max(0, len(good) - FIGURES_NEEDED["successful"])
    good -= set(islice(good & bad, spare))
    composites = sum(figure.kind == "composite" for figure in figures)
    return {"successful": len(good), "unsuccessful": len(bad - good), "composite": composites}


def same_settings(figures: list[Figure], figure: Figure) -> int | None:
    """The number of another segmentation figure that has this one's settings."""
    if figure.kind == "composite":
        return None
    twins = (
        number
        for number, other in enumerate(figures, 1)
        if other.id != figure.id
        and other.kind != "composite"
        and _settings_of(other) == _settings_of(figure)
    )
    return next(twins, None)


def _settings_of(figure: Figure) -> Canonical:
    if "label_maps" in figure.recipe:
        return frozenset([("label_maps", figure.recipe["label_maps"])])
    return canonical(figure.recipe["settings"][0], "seed")
