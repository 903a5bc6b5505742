"""The homework's Table 1: mean scores, with the seeds of one combination in one row."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import NamedTuple

from grabcat.scoring.scorer import Score
from grabcat.segmentation.settings import Canonical, Settings
from grabcat.segmentation.wording import (
    extras_of,
    in_words,
    parameters_of,
)

PARAMETERS = ("Features", "Normalisation", "Method", "k", "Resize")
MEASURES = ("Accuracy", "Seed spread", "One segment", "IoU", "Boundary F", "Seconds")
_USUAL_SEEDS = ("", "0", "0, 1, 2")  # the table's key states these
_MOST_CELL_LETTERS = 24
OUTDATED = "Outdated: its plugin or GrabCat may have changed since this was scored"


class Outcome(NamedTuple):
    score: Score | None  # None if the image failed
    remark: str = ""  # why it failed, or how the result departs from the settings


@dataclass
class Tally:
    """One combination's sums over the images scored so far."""

    settings: Settings
    by_hand: bool = False
    id: str = ""
    images: int = 0
    failed: int = 0
    sums: Sequence[float] = (0.0,) * len(Score._fields)
    notice: str = ""  # an example of how results departed from the settings
    noticed: int = 0
    outdated: bool = False  # scored by other code than that which is loaded now

    def add(self, outcome: Outcome) -> None:
        if outcome.score is None:
            self.failed += 1
            return
        self.images += 1
        self.sums = [total + value for total, value in zip(self.sums, outcome.score, strict=True)]
        if outcome.remark:
            self.notice, self.noticed = outcome.remark, self.noticed + 1

    @property
    def mean(self) -> Score | None:
        return Score(*(total / self.images for total in self.sums)) if self.images else None

    def summary(self) -> dict[str, object]:
        mean = self.mean._asdict() if self.mean else dict.fromkeys(Score._fields)
        counts = {"images": self.images, "failed": self.failed}
        notice = {"notice": self.notice} if self.notice else {}
        return {"settings": self.settings.model_dump(), **mean, **counts, **notice}


@dataclass
class Row:
    number: int
    seeds: list[Tally] = field(repr=False)

    @property
    def first(self) -> Tally:
        return self.seeds[0]

    @property
    def images(self) -> int:
        return min(tally.images for tally in self.seeds)

    @property
    def failed(self) -> int:
        return max(tally.failed for tally in self.seeds)

    @property
    def outdated(self) -> bool:
        return any(tally.outdated for tally in self.seeds)

    @cached_property
    def mean(self) -> Score | None:
        means = [tally.mean for tally in self.seeds if tally.mean]
        return Score(*map(fmean, zip(*means, strict=True))) if self.images else None

    @property
    def spread(self) -> float | None:
        """The standard deviation, over seeds, of the mean accuracy."""
        means = [tally.mean.accuracy for tally in self.seeds if tally.mean]
        return stdev(means) if self.images and len(means) > 1 else None

    @property
    def measures(self) -> list[float | None]:
        """In the order of MEASURES."""
        if not (mean := self.mean):
            return [None] * len(MEASURES)
        return [mean.accuracy, self.spread, mean.baseline, mean.iou, mean.boundary, mean.seconds]

    @cached_property
    def parameters(self) -> list[str]:
        return parameters_of(self.first.settings)

    def rank(self, column: int) -> tuple[float, ...] | str:
        """What one of the PARAMETERS sorts by."""
        settings = self.first.settings
        if PARAMETERS[column] == "Resize":
            return settings.resize or 1, settings.max_pixels or float("inf")
        return (settings.k,) if PARAMETERS[column] == "k" else self.parameters[column]

    @cached_property
    def extras(self) -> list[str]:
        """Every departure from the base preset that has no column of its own."""
        by_hand = ["Segments chosen by hand"] if self.first.by_hand else []
        return by_hand + extras_of(self.first.settings)

    @property
    def seed_list(self) -> str:
        if not self.first.settings.uses("seed"):
            return ""
        return ", ".join(str(tally.settings.seed) for tally in self.seeds)

    @property
    def remarks(self) -> list[str]:
        remarks = [OUTDATED, *self.extras] if self.outdated else [*self.extras]
        if self.first.noticed:
            remarks.append(f"On {self.first.noticed} of the images, as in: {self.first.notice}")
        return remarks

    @property
    def printed(self) -> tuple[list[str], list[str]]:
        """The parameters' cells, and the notes under them, for a table as narrow as a page."""
        features, *others = self.parameters
        notes = self.remarks
        if self.seed_list not in _USUAL_SEEDS:
            notes.append(f"Seeds: {self.seed_list}")
        if self.failed:
            notes.append(f"{self.failed} failed, and are not in these means")
        if len(features) <= _MOST_CELL_LETTERS:
            return self.parameters, notes
        count = len(self.first.settings.features)
        return [f"{count} feature{'s' * (count != 1)}", *others], [features, *notes]

    @property
    def title(self) -> str:
        return "; ".join([in_words(self.parameters), *self.extras])


def rows_of(tallies: Iterable[Tally]) -> list[Row]:
    groups: dict[Hashable, list[Tally]] = defaultdict(list)
    copies: Counter[Canonical] = Counter()
    for tally in tallies:
        # Choices by hand are made for one seed's segments, and are not pooled.
        if tally.by_hand:
            groups[tally.id].append(tally)
            continue
        # Store format 1 could hold the same settings twice, and each copy keeps its row.
        copies[same := tally.settings.canonical()] += 1
        groups[tally.settings.canonical("seed"), copies[same]].append(tally)
    return [Row(number, seeds) for number, seeds in enumerate(groups.values(), 1)]


def text_table(rows: Sequence[Row], digits: int = 4) -> list[list[str]]:
    """Headings and cells, for every format that is plain text."""
    lines = [["Row", *PARAMETERS, *MEASURES, "Images", "Failed", "Seeds", "Other"]]
    for row in rows:
        numbers = ["" if value is None else f"{value:.{digits}f}" for value in row.measures]
        counts = [str(row.images), str(row.failed), row.seed_list]
        lines.append([str(row.number), *row.parameters, *numbers, *counts, "; ".join(row.remarks)])
    return lines
