"""The homework's Table 1: mean scores, with the seeds of one combination in one row."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import NamedTuple

from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.scorer import Score
from grabcat.segmentation.cost import NotedLimit, limit_in
from grabcat.segmentation.settings import Canonical, Settings
from grabcat.segmentation.wording import (
    extras_of,
    in_words,
    parameters_of,
)

PARAMETERS = ("Features", "Normalisation", "Method", "k", "Resize")
MEASURES = ("Accuracy", "Seed spread", "One segment", "IoU", "Boundary F", "Seconds")
_USUAL_SEEDS = ("", "0", "0, 1, 2")  # the table's caption explains these
_MOST_CELL_LETTERS = 24
OUTDATED = "Outdated: its plugin or GrabCat may have changed since this was scored"


class Outcome(NamedTuple):
    score: Score | None  # None if the image failed
    remark: str = ""  # why it failed, or a notice such as a size limit


class ImageResult(NamedTuple):
    pair: Pair
    accuracy: float  # the mean over the rows asked about
    baseline: float
    by_row: dict[int, float]  # the first seed's accuracy, by the row's number

    @property
    def gain(self) -> float:
        """The share of the one-segment baseline's errors that segmenting corrects.

        Accuracy is high even when a small subject is missed, so gain is a better measure of
        difficulty.
        """
        return (self.accuracy - self.baseline) / (1 - self.baseline)


class Imported(NamedTuple):
    """What is known of a folder of label maps."""

    name: str
    fewest: int  # segments in one map
    most: int


@dataclass
class Tally:
    """One combination's sums over the images scored so far."""

    settings: Settings | None  # None for label maps that were made elsewhere
    by_hand: bool = False
    id: str = ""
    images: int = 0
    failed: int = 0
    sums: Sequence[float] = (0.0,) * len(Score._fields)
    notice: str = ""  # one example of the images' notices
    noticed: int = 0
    outdated: bool = False  # True if the code has changed since these scores were made
    imported: Imported | None = None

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
        if self.imported:
            mean |= {"seconds": None, "label_maps": self.imported.name}
        settings = self.settings.model_dump() if self.settings else None
        return {"settings": settings, **mean, **counts, **notice}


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
        seconds = None if self.first.imported else mean.seconds
        return [mean.accuracy, self.spread, mean.baseline, mean.iou, mean.boundary, seconds]

    @cached_property
    def parameters(self) -> list[str]:
        first = self.first
        if not first.settings:
            assert first.imported is not None
            counts = dict.fromkeys(map(str, (first.imported.fewest, first.imported.most)))
            return ["–", "–", "Label maps", "–".join(counts), "–"]
        *cells, size = parameters_of(first.settings)
        return [*cells, f"{self._limit.pixels} px" if self._limit else size]

    @cached_property
    def _limit(self) -> NotedLimit | None:
        """The size limit, if it applied to every image. The table then shows the real size."""
        return limit_in(self.first.notice) if self.first.noticed == self.first.images else None

    def rank(self, column: int) -> tuple[float, ...] | str:
        """The sort key for this column of PARAMETERS."""
        settings, imported = self.first.settings, self.first.imported
        if PARAMETERS[column] == "Resize":
            return (settings.resize or 1, settings.max_pixels or math.inf) if settings else (1,)
        if PARAMETERS[column] == "k":
            if settings:
                return (0, settings.k) if settings.uses("k") else (1, settings.bandwidth)
            return 0, imported.most if imported else 0
        return self.parameters[column]

    @cached_property
    def extras(self) -> list[str]:
        """Describe each setting that differs from the base preset and has no column."""
        by_hand = ["Segments chosen by hand"] if self.first.by_hand else []
        if imported := self.first.imported:
            return [f"Label maps made outside GrabCat: {imported.name}"]
        return by_hand + (extras_of(self.first.settings) if self.first.settings else [])

    @property
    def seed_list(self) -> str:
        used = (tally.settings for tally in self.seeds)
        return ", ".join(str(one.seed) for one in used if one and one.uses("seed"))

    @property
    def remarks(self) -> list[str]:
        remarks = [OUTDATED, *self.extras] if self.outdated else [*self.extras]
        if self.own_names:
            remarks.append(f"Own code: {', '.join(self.own_names)}")
        if self._limit:
            remarks.append(f"Size limited by {self._limit.reason}")
        elif self.first.noticed:
            remarks.append(
                f"On {self.first.noticed} of the images, for example: {self.first.notice}"
            )
        return remarks

    def printed(self, photos: int) -> tuple[list[str], list[str]]:
        """Return the parameter cells and the notes under them.

        A long feature list moves to the notes, so that the table fits a printed page.
        """
        features, *others = self.parameters
        notes = self.remarks
        if self.seed_list not in _USUAL_SEEDS:
            notes.append(f"Seeds: {self.seed_list}")
        if self.failed:
            notes.append(f"These means leave out {self.failed} that failed")
        if self.first.by_hand and (skipped := photos - self.images - self.failed):
            notes.append(f"{skipped} not chosen, and not in these means")
        if len(features) <= _MOST_CELL_LETTERS:
            return self.parameters, notes
        count = features.count(", ") + 1
        return [f"{count} feature{'s' * (count != 1)}", *others], [features, *notes]

    @property
    def title(self) -> str:
        return "; ".join(
            [*([] if self.first.imported else [in_words(self.parameters)]), *self.extras]
        )

    @property
    def own_names(self) -> list[str]:
        return [code.name for code in self.first.settings.own_code] if self.first.settings else []

    @property
    def author(self) -> str:
        """Whose code made the segments."""
        return "Imported" if self.first.imported else "Own" if self.own_names else "GrabCat"


def rows_of(tallies: Iterable[Tally]) -> list[Row]:
    groups: dict[Hashable, list[Tally]] = defaultdict(list)
    copies: Counter[Canonical] = Counter()
    for tally in tallies:
        # Manual choices belong to one seed's segments, so their seeds are not grouped into a row.
        if tally.by_hand or not tally.settings:
            groups[id(tally)].append(tally)
            continue
        # Store format 1 could hold the same settings twice, and each copy keeps its row.
        copies[same := tally.settings.canonical()] += 1
        groups[tally.settings.canonical("seed"), copies[same]].append(tally)
    return [Row(number, seeds) for number, seeds in enumerate(groups.values(), 1)]


def text_table(rows: Sequence[Row], digits: int = 4) -> list[list[str]]:
    """Headings and cells, for every format that is plain text."""
    lines = [["Row", *PARAMETERS, *MEASURES, "Images", "Failed", "Seeds", "Code", "Other"]]
    for row in rows:
        numbers = ["" if value is None else f"{value:.{digits}f}" for value in row.measures]
        counts = [str(row.images), str(row.failed), row.seed_list, row.author]
        lines.append([str(row.number), *row.parameters, *numbers, *counts, "; ".join(row.remarks)])
    return lines


def image_table(rows: Sequence[Row], images: Iterable[ImageResult]) -> list[list[str]]:
    """Each image's accuracy in each row."""
    lines = [["Image", "One segment", *(f"Row {row.number}" for row in rows)]]
    for image in images:
        scores = [image.baseline, *(image.by_row.get(row.number) for row in rows)]
        lines.append([image.pair.name, *("" if one is None else f"{one:.6f}" for one in scores)])
    return lines


def comparable(rows: Iterable[Row]) -> list[Row]:
    """The automatic, up-to-date rows that cover the most images. Their means can be compared."""
    current = [row for row in rows if not (row.first.by_hand or row.outdated)]
    most = max((row.images for row in current), default=0)
    return [row for row in current if row.images == most > 0]


def filled_columns(rows: Sequence[Row], digits: int = 4) -> list[tuple[str, ...]]:
    """The columns of `text_table` that have a value under their heading."""
    return [one for one in zip(*text_table(rows, digits), strict=True) if any(one[1:])]


def plain_table(rows: Sequence[Row]) -> str:
    """Format the rows as aligned text, leaving out empty columns."""
    columns = filled_columns(rows)
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def typical_row(rows: Sequence[Row]) -> Row | None:
    """The row of median accuracy."""
    return sorted(rows, key=lambda row: row.mean or ())[len(rows) // 2] if rows else None
