"""Making an exported write-up's tables and plots again."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from statistics import fmean
from typing import get_args

from grabcat.imaging.photo import Photo
from grabcat.runtime.errors import GrabCatError, InputError
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.sources import Read, read_file
from grabcat.scoring.label_maps import NO_MAP, as_segmentation, score_map
from grabcat.scoring.overlays import error_overlay
from grabcat.scoring.scorer import Score, Scorer
from grabcat.scoring.spreading import run_sweep
from grabcat.scoring.sweep import count_clicks
from grabcat.scoring.table import (
    ImageResult,
    Imported,
    Outcome,
    Row,
    Tally,
    comparable,
    image_table,
    text_table,
    typical_row,
)
from grabcat.segmentation.pipeline import segment_photo
from grabcat.writeup.outline import Evidence, plots_of
from grabcat.writeup.plain_text import spreadsheet
from grabcat.writeup.reproduce.exported import ExportedPack, Recipe

_SAME = 1e-5  # the tables have six decimals


class RemadeScores:
    def __init__(self, pack: ExportedPack, pairs: list[Pair]) -> None:
        self._pack, self._pairs = pack, pairs
        self._recipes = {row["number"]: row for row in pack.recipe["rows"]}
        # The score of each row's first seed, by id(pair), because two pairs may compare equal.
        self._scores: dict[int, dict[int, Score]] = defaultdict(dict)
        self.rows = self._score_rows()

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content."""
        yield "table.csv", spreadsheet(text_table(self.rows, digits=6))
        yield "images.csv", spreadsheet(image_table(self.rows, self._images()))
        rows = comparable(row for row in self.rows if not self._recipes[row.number].get("outdated"))
        for evidence in get_args(Evidence):
            for plot in plots_of(rows, evidence):
                yield f"{plot.name}.svg", plot.svg.encode()
        if typical := typical_row(rows):
            yield from self._error_pictures(typical)
        if self._pack.recipe["clicks"]:
            yield "clicks.txt", self._smart_clicks().encode()

    def differences(self) -> list[str]:
        reported = {line["Row"]: float(line["Accuracy"]) for line in self._pack.table("table.csv")}
        return [
            f"Row {row.number} has accuracy {reported[str(row.number)]:.4f} in the report, and "
            + (f"{row.mean.accuracy:.4f} now." if row.mean else "could not be scored now.")
            for row in self.rows
            if not row.mean or abs(row.mean.accuracy - reported[str(row.number)]) > _SAME
        ]

    def _score_rows(self) -> list[Row]:
        rows, automatic = [], []
        for number, recipe in self._recipes.items():
            if "imported" in recipe:
                tallies = [Tally(None, imported=Imported(*recipe["imported"]))]
                for pair in self._pairs:
                    self._add(number, tallies[0], pair, score_map(pair, self._map(recipe, pair)))
            else:
                by_hand = bool(recipe["choices"])
                tallies = [
                    Tally(one, by_hand) for one in self._pack.settings(recipe, recipe["seeds"])
                ]
                if by_hand:
                    self._score_by_hand(recipe, tallies[0])
                else:
                    automatic += [(number, tally) for tally in tallies]
            rows.append(Row(number, tallies))

        def finished(pair: Pair, outcomes: dict[int, Outcome]) -> None:
            for place, outcome in outcomes.items():
                number, tally = automatic[place]
                is_first_seed = place == 0 or automatic[place - 1][0] != number
                self._add(number if is_first_seed else None, tally, pair, outcome)

        sweep = [tally.settings for _, tally in automatic if tally.settings]
        run_sweep(self._pairs, sweep, None, finished, self._pack.models)
        return rows

    def _add(self, number: int | None, tally: Tally, pair: Pair, outcome: Outcome) -> None:
        tally.add(outcome)
        if number and outcome.score:
            self._scores[id(pair)][number] = outcome.score

    def _map(self, recipe: Recipe, pair: Pair) -> Read:
        def read() -> bytes:
            if pair.name not in recipe["maps"]:
                raise InputError(NO_MAP)
            return read_file(self._pack.folder / recipe["maps"][pair.name])

        return read

    def _photo(self, pair: Pair) -> Photo:
        return Photo.of(pair.pixels(), self._pack.models)

    def _score_by_hand(self, recipe: Recipe, tally: Tally) -> None:
        assert tally.settings is not None
        choices = {name: iter(lists) for name, lists in recipe["choices"].items()}
        for pair in self._pairs:
            if (chosen := next(choices.get(pair.name, iter([])), None)) is not None:
                result = segment_photo(self._photo(pair), tally.settings)
                score = Scorer(pair.truth()).score(result, chosen)
                self._add(recipe["number"], tally, pair, Outcome(score, " ".join(result.notices)))

    def _images(self) -> list[ImageResult]:
        images = []
        for pair in self._pairs:
            if scores := self._scores[id(pair)]:
                by_row = {number: score.accuracy for number, score in scores.items()}
                baseline = max(score.baseline for score in scores.values())
                images.append(ImageResult(pair, fmean(by_row.values()), baseline, by_row))
        return sorted(images, key=lambda image: (image.gain, image.pair.name))

    def _error_pictures(self, row: Row) -> Iterator[tuple[str, bytes]]:
        """Draw the error pictures. A pack from GrabCat 0.1 lists none, so use the six hardest."""
        hardest = {f"errors-{n}": one.pair.name for n, one in enumerate(self._images()[:6], 1)}
        named = {pair.name: pair for pair in self._pairs}
        for stem, name in self._pack.recipe.get("errors", hardest).items():
            photo, pair = self._photo(named[name]), named[name]
            if row.first.settings:
                result = segment_photo(photo, row.first.settings)
            else:
                result = as_segmentation(photo, self._map(self._recipes[row.number], pair)())
            yield f"{PurePosixPath(stem).name}.jpg", error_overlay(result, pair).content

    def _smart_clicks(self) -> str:
        counts = []
        for pair in self._pairs:
            with suppress(GrabCatError):  # as in the report, a damaged photo is left out
                counts.append(count_clicks(pair).clicks)
        return f"NoC@90 is {fmean(counts):.2f}, over {len(counts)} images.\n"
