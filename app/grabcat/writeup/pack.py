"""The zip that the student hands in. Its file names never contain text from a user."""

import base64
import json
import os
import sys
import zipfile
from contextlib import suppress
from functools import cache
from typing import IO, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from grabcat.experiments.label_maps import segmentation_in
from grabcat.experiments.manual import choices_by_name
from grabcat.imaging.photo import FULL_SIZE_BYTES
from grabcat.imaging.write import Encoded, without_metadata
from grabcat.runtime import assets
from grabcat.runtime.assets import ASSETS
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.errors import InputError, NotFoundError
from grabcat.runtime.markdown import markdown, markdown_line, one_line
from grabcat.runtime.wording import duration
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.overlays import error_overlay
from grabcat.scoring.plots import Plot
from grabcat.scoring.table import Row, image_table, text_table
from grabcat.segmentation.own.speed import limits_of
from grabcat.segmentation.provenance import Plugin, Provenance
from grabcat.segmentation.settings import Settings
from grabcat.store.figures import Figure, figure_picture
from grabcat.store.files import read_stored
from grabcat.store.images import StoredImage, get_image
from grabcat.store.label_maps import label_map
from grabcat.store.plugins import kept_plugins
from grabcat.store.trials import Trial
from grabcat.studio.library import Library
from grabcat.writeup import plain_text
from grabcat.writeup.outline import Writeup

_templates = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters.update(
    duration=duration,
    md=markdown,
    md_line=markdown_line,
    latex=plain_text.latex,
    one_line=one_line,
)


def write_pack(library: Library, writeup: Writeup, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        _Pack(library, writeup, archive).write()
    # Record this Python's path for reproduce.py. After `make run`, it may be the only Python that
    # has GrabCat.
    with suppress(OSError):
        assets.notes_folder().mkdir(parents=True, exist_ok=True)
        (assets.notes_folder() / "python").write_bytes(os.fsencode(sys.executable))


class _Pack:
    def __init__(self, library: Library, writeup: Writeup, archive: zipfile.ZipFile) -> None:
        self._library, self._writeup, self._archive = library, writeup, archive
        self._dataset, self._workspace = writeup.dataset, writeup.dataset.workspace
        self._errors = cache(self._draw_errors)
        self._inputs: dict[str, str] = {}  # the name of each photo that has been added
        self._pictured: dict[str, str] = {}  # the photo in each picture of errors
        self._written: set[str] = set()
        self._plugins: dict[Plugin, str] = {}

    def write(self) -> None:
        table = text_table(self._writeup.rows, digits=3)
        style = (ASSETS / "static/css/evaluate-report.css").read_text(encoding="utf-8")
        self._render(
            "report.html", style=style, figure_url=self._figure_uri, errors_url=self._errors_uri
        )
        self._render(
            "report.md",
            figure_url=self._figure_file,
            errors_url=self._errors_file,
            plot_url=self._plot_file,
            table=table,
        )
        self._render("table.tex")
        self._render("reproduce.py")
        self._add("table.csv", plain_text.spreadsheet(text_table(self._writeup.rows, digits=6)))
        rows = self._writeup.rows
        images = image_table(rows, self._writeup.results.hardest(rows, self._dataset.count))
        self._add("images.csv", plain_text.spreadsheet(images))
        self._add("recipe.json", json.dumps(self._recipe(), indent=2).encode())

    def _render(self, name: str, **context: object) -> None:
        template = name if name.endswith(".html") else f"{name}.jinja"
        text = _templates.get_template(f"evaluate/pack/{template}").render(
            writeup=self._writeup, **context
        )
        self._add(name, text.encode())

    def _add(self, name: str, content: bytes) -> str:
        check_cancelled()
        if name not in self._written:
            self._written.add(name)
            packed = name.endswith((".jpg", ".png"))  # these are compressed already
            self._archive.writestr(name, content, zipfile.ZIP_STORED if packed else None)
        return name

    def _add_picture(self, stem: str, picture: Encoded) -> str:
        suffix = picture.media_type.removeprefix("image/").replace("jpeg", "jpg")
        return self._add(f"{stem}.{suffix}", picture.content)

    def _figure_uri(self, figure: Figure, part: str) -> str:
        return _data_uri(figure_picture(self._workspace, figure, part))

    def _figure_file(self, figure: Figure, part: str) -> str:
        stem = f"figures/figure-{self._writeup.figures.index(figure) + 1}-{part}"
        return self._add_picture(stem, figure_picture(self._workspace, figure, part))

    def _draw_errors(self, pair: Pair) -> Encoded:
        row = self._writeup.results.typical
        assert row is not None
        trial = self._trial_of(row)
        return error_overlay(segmentation_in(self._library, self._dataset, trial, pair), pair)

    def _trial_of(self, row: Row) -> Trial:
        return next(one for one in self._writeup.results.trials if one.id == row.first.id)

    def _errors_uri(self, pair: Pair) -> str:
        return _data_uri(self._errors(pair))

    def _errors_file(self, pair: Pair) -> str:
        self._pictured[f"errors-{pair.id[:8]}"] = pair.name
        return self._add_picture(f"figures/errors-{pair.id[:8]}", self._errors(pair))

    def _plot_file(self, plot: Plot) -> str:
        return self._add(f"figures/{plot.name}.svg", plot.svg.encode())

    def _photo_file(self, stored: StoredImage | Pair) -> str:
        if stored.id not in self._inputs:
            content = read_stored(self._workspace.store, stored.id)
            bare = without_metadata(content, self._library.photo(stored).pixels)
            self._inputs[stored.id] = self._add_picture(f"inputs/{stored.id[:8]}", bare)
        return self._inputs[stored.id]

    def _plugin_files(self, provenance: Provenance, used: list[dict[str, Any]]) -> list[str]:
        """Add the plugin versions that made a result, and return their file names.

        Store format 1 did not keep plugins, so its results (marked as outdated) get the current
        versions.
        """
        plugins = kept_plugins(self._workspace.database, provenance)
        for fields in [] if plugins else used:
            with suppress(InputError):
                plugins += Settings.parse(fields).plugins
        for plugin in plugins:
            self._plugins.setdefault(plugin, f"plugin_{len(self._plugins) + 1}.py")
        return [self._add(self._plugins[plugin], plugin.source) for plugin in plugins]

    def _recipe(self) -> dict[str, object]:
        writeup, dataset = self._writeup, self._dataset
        redrawn = [pair for pair in dataset.pairs() if pair.drawn or dataset.origin == "drawn"]
        return {
            "figures": list(map(self._figure_recipe, writeup.figures)),
            "dataset": {"name": dataset.name, "origin": dataset.origin, "meaning": dataset.meaning},
            "photos": [[pair.name, *pair.size] for pair in dataset.pairs()],
            "errors": self._pictured,
            "drawn": list(map(self._drawn_recipe, redrawn)),
            "rows": list(map(self._row_recipe, writeup.rows)),
            "clicks": writeup.results.clicks is not None,
            # These decide how large a picture each of the student's methods is given.
            "speeds": {
                key: limit for one in self._plugins for key, limit in limits_of(one.digest).items()
            },
        }

    def _row_recipe(self, row: Row) -> dict[str, object]:
        if imported := row.first.imported:
            return {"number": row.number, "imported": imported, "maps": self._map_files(row)}
        seeds = [tally.settings.model_dump() for tally in row.seeds if tally.settings]
        choices = choices_by_name(self._dataset, row.first.id) if row.first.by_hand else None
        plugins = self._plugin_files(self._trial_of(row).provenance, seeds)
        recipe = {"number": row.number, "seeds": seeds, "choices": choices, "plugins": plugins}
        return recipe | {"outdated": row.outdated}

    def _map_files(self, row: Row) -> dict[str, str]:
        files = {}
        for pair in self._dataset.pairs():
            with suppress(NotFoundError):
                content = label_map(self._dataset, row.first.id, pair)
                files[pair.name] = self._add(f"inputs/row-{row.number}-{pair.id[:8]}.png", content)
        return files

    def _figure_recipe(self, figure: Figure) -> dict[str, object]:
        recipe = {"caption": figure.caption} | figure.recipe
        recipe["plugins"] = self._plugin_files(figure.provenance, figure.recipe["settings"])
        if "layers" in recipe:
            parts = ["background", *(f"layer-{n + 1}" for n in range(len(recipe["layers"])))]
        else:
            recipe["photo"] = self._photo_file(get_image(self._workspace, figure.image_id))
            parts = ["mask", "background"] if figure.kind == "composite" else []
            parts += [part for part in ("brushed", "refined") if recipe.get(part)]
            parts += ["labels"] if "label_maps" in recipe else []
        return recipe | {part: self._figure_file(figure, part) for part in parts}

    def _drawn_recipe(self, pair: Pair) -> dict[str, object]:
        """Add a mask made in the studio, and its photo, since the dataset does not have it."""
        mask = self._add(f"inputs/{pair.id[:8]}-mask.png", pair.mask())
        photo = self._photo_file(pair)
        return {"name": pair.name, "size": pair.size, "photo": photo, "mask": mask}


def _data_uri(picture: Encoded) -> str:
    return f"data:{picture.media_type};base64,{base64.b64encode(picture.content).decode()}"


def memory_to_pack(writeup: Writeup) -> int:
    """Estimate the bytes to process the largest photo while the zip holds the others."""
    images = {figure.image_id for figure in writeup.figures}
    sizes = [get_image(writeup.dataset.workspace, image_id).size.pixels for image_id in images]
    largest = max([*sizes, *(pair.size.pixels for pair in writeup.dataset.pairs())], default=0)
    return 2 * FULL_SIZE_BYTES * largest + 4 * sum(sizes)
