"""What the homework asks for, against what a write-up has so far."""

from collections.abc import Iterable
from typing import NamedTuple

from grabcat.evaluation.writeup.outline import HEADING, QUESTIONS, Writeup
from grabcat.store.figures import Figure, FigureKind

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
    """In the order of the page."""
    counts = figure_counts(writeup.figures)

    def answered(title: str, keys: Iterable[str], section: str) -> Check:
        answers = list(map(writeup.answer, keys))
        return Check(title, sum(map(bool, answers)), len(answers), section)

    def kept(title: str, kind: FigureKind, section: str) -> Check:
        return Check(title, counts[kind], FIGURES_NEEDED[kind], section)

    rows = sum(not row.first.by_hand for row in writeup.rows)
    return [
        answered("Name and course", HEADING, "heading"),
        answered("Features described", (method.key for method in writeup.methods), "methods"),
        kept("Successful figures", "successful", "figures"),
        kept("Unsuccessful figures", "unsuccessful", "figures"),
        kept("Composites", "composite", "composites"),
        Check("Combinations scored", rows, _ROWS_NEEDED, "table"),
        answered("Questions answered", (q.key for q in QUESTIONS if not q.optional), "discussion"),
    ]


def figure_counts(figures: list[Figure]) -> dict[FigureKind, int]:
    """Segmentations with the same settings count once, on whichever side needs them."""
    good, bad = (
        {figure.recipe["in_effect"] for figure in figures if figure.kind == kind}
        for kind in ("successful", "unsuccessful")
    )
    spare = max(0, len(good) - FIGURES_NEEDED["successful"])
    good -= set(sorted(good & bad)[:spare])
    composites = sum(figure.kind == "composite" for figure in figures)
    return {"successful": len(good), "unsuccessful": len(bad - good), "composite": composites}


def same_settings(figures: list[Figure], figure: Figure) -> int | None:
    """The number of another segmentation figure that has this one's settings."""
    if figure.kind == "composite":
        return None
    twins = (
        number
        for number, other in enumerate(figures, 1)
        if other.id != figure.id and other.recipe.get("in_effect") == figure.recipe["in_effect"]
    )
    return next(twins, None)
