"""Making an exported write-up's figures and table again, from its recipe."""

import json
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from grabcat.compose.canvas import Canvas
from grabcat.compose.finish import Finish
from grabcat.compose.placing import Bounds
from grabcat.compose.scene import Layer, Placement, Scene
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, as_rgba
from grabcat.imaging.read import read_image
from grabcat.imaging.write import Picture, encode
from grabcat.runtime.arrays import Pixels
from grabcat.runtime.assets import USUAL_MODELS, ModelSource
from grabcat.runtime.errors import GrabCatError, InputError
from grabcat.runtime.parallel import THREADS
from grabcat.scoring.datasets.generated import generated_files
from grabcat.scoring.datasets.masks import USUAL
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.sources import Files, open_files, read_file
from grabcat.scoring.datasets.survey import survey
from grabcat.scoring.scorer import Scorer
from grabcat.scoring.sweep import count_clicks, run_sweep
from grabcat.scoring.table import Outcome, Row, Tally, text_table
from grabcat.segmentation.custom import load_plugin
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import render
from grabcat.writeup.plain_text import spreadsheet

Recipe = Mapping[str, Any]


class Reproduction:
    def __init__(self, folder: Path, models: ModelSource = USUAL_MODELS) -> None:
        self._folder, self._models, self.output = folder, models, folder / "reproduced"
        try:
            self._recipe = json.loads((folder / "recipe.json").read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise InputError(
                f"{folder} has no readable recipe.json. Give the unzipped write-up."
            ) from error

    @property
    def needs_dataset(self) -> bool:
        return bool(self._recipe["dataset"]["origin"] == "imported")

    def figures(self) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content."""
        for number, figure in enumerate(self._recipe["figures"], 1):
            if "views" in figure:
                pictures = self._segmentation(figure)
            else:
                scene = self._composite(figure) if "mask" in figure else self._arrangement(figure)
                pictures = {"result": scene.draw()}
            for part, picture in pictures.items():
                yield f"figure-{number}-{part}.png", encode(picture).content

    def scores(self, dataset: Path | None) -> Iterator[tuple[str, bytes]]:
        generated = generated_files() if self._recipe["dataset"]["origin"] == "generated" else {}
        with (
            open_files(dataset)
            if dataset and self.needs_dataset
            else nullcontext(generated) as files
        ):
            pairs = self._pairs(files)
            yield "table.csv", spreadsheet(text_table(self._rows(pairs), digits=6))
            if self._recipe["clicks"]:
                yield "clicks.txt", _smart_clicks(pairs).encode()

    def _settings(self, item: Recipe, saved: list[Recipe]) -> list[Settings]:
        """Bound to the plugins that made this item. Packs of GrabCat 0.1 list them once for all."""
        for name in item.get("plugins", self._recipe.get("plugins")):
            load_plugin(self._folder / name)
        return [Settings.parse(fields) for fields in saved]

    def _read(self, figure: Recipe, part: str) -> Pixels:
        return read_image(self._folder / figure[part])

    def _segmentation(self, figure: Recipe) -> dict[str, Picture]:
        [settings] = self._settings(figure, figure["settings"])
        result = segment_photo(Photo.of(self._read(figure, "photo"), self._models), settings)
        views = figure["views"].items()
        return {part: render(result, view, figure["segment"], screen=True) for part, view in views}

    def _composite(self, figure: Recipe) -> Scene:
        photo, finish = self._read(figure, "photo"), Finish(**figure["finish"])
        mask = self._read(figure, "mask")[..., 0] > 0
        brushed, refined = (
            self._read(figure, part)[..., 0] > 0 if figure.get(part) else None
            for part in ("brushed", "refined")
        )
        background = figure["plain_background"] or self._read(figure, "background")
        cutout = finish.cut(photo, mask, brushed, refined)
        return finish.stage(photo, cutout, Bounds.of(mask), background)

    def _arrangement(self, figure: Recipe) -> Scene:
        layers = [
            Layer(
                as_rgba(self._read(figure, f"layer-{number}")),
                layer["light"],
                Placement(**layer["placement"]),
            )
            for number, layer in enumerate(figure["layers"], 1)
        ]
        background = self._read(figure, "background")
        return Scene(
            Canvas(Size.of(background), False), background, layers, figure.get("round", False)
        )

    def _pairs(self, files: Files) -> list[Pair]:
        """The dataset's, read as in the report, with the masks that were made in the studio."""
        drawn = []
        for pair in self._recipe["drawn"]:
            photo, mask = (
                partial(read_file, self._folder / pair[part]) for part in ("photo", "mask")
            )
            drawn.append(Pair(pair["name"], Size(*pair["size"]), photo, mask, USUAL))
        if not files:
            return drawn
        found = survey(files)
        found.meaning.update(self._recipe["dataset"]["meaning"])
        replacements = {pair.name: pair for pair in drawn}
        return [replacements.get(pair.name, pair) for pair in found.pairs]

    def _rows(self, pairs: list[Pair]) -> list[Row]:
        seeds = [(row, self._settings(row, row["seeds"])) for row in self._recipe["rows"]]
        sweep = [one for row, settings in seeds if not row["choices"] for one in settings]
        with ThreadPoolExecutor(THREADS) as executor:
            automatic = iter(run_sweep(pairs, sweep, executor, models=self._models))

        def tally(row: Recipe, settings: Settings) -> Tally:
            return (
                self._by_hand(pairs, settings, row["choices"])
                if row["choices"]
                else next(automatic)
            )

        return [
            Row(row["number"], [tally(row, one) for one in settings]) for row, settings in seeds
        ]

    def _by_hand(self, pairs: list[Pair], settings: Settings, choices: Recipe) -> Tally:
        tally = Tally(settings, by_hand=True)
        for pair in pairs:
            chosen = choices[pair.name].pop(0) if choices.get(pair.name) else None
            if chosen is not None:
                result = segment_photo(Photo.of(pair.pixels(), self._models), settings)
                score = Scorer(pair.truth()).score(result, chosen)
                tally.add(Outcome(score, " ".join(result.notices)))
        return tally


def _smart_clicks(pairs: list[Pair]) -> str:
    counts = []
    for pair in pairs:
        with suppress(GrabCatError):  # as in the report, a damaged photo is left out
            counts.append(count_clicks(pair).clicks)
    return f"NoC@90 is {fmean(counts):.2f}, over {len(counts)} images.\n"
