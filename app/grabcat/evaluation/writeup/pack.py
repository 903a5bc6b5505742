"""The zip that is handed in. No name in it comes from a user."""

import base64
import io
import json
import zipfile
from collections.abc import Iterator
from functools import cache
from typing import IO

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from PIL import ExifTags

from grabcat.evaluation.datasets.sources import read_file
from grabcat.evaluation.datasets.stored import example_of
from grabcat.evaluation.manual import choices_by_name
from grabcat.evaluation.overlays import error_overlay
from grabcat.evaluation.plots import Plot
from grabcat.evaluation.table import Row, text_table
from grabcat.evaluation.writeup import plain_text
from grabcat.evaluation.writeup.outline import Writeup
from grabcat.imaging.read import decode, open_image
from grabcat.imaging.write import Encoded, encode
from grabcat.runtime.assets import ASSETS
from grabcat.runtime.cancel import check_cancelled
from grabcat.segmentation.custom import PLUGIN_SOURCES
from grabcat.store.datasets import Pair
from grabcat.store.figures import Figure, figure_picture
from grabcat.store.files import file_path

_templates = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters.update(
    md=plain_text.markdown,
    md_line=plain_text.markdown_line,
    latex=plain_text.latex,
    one_line=plain_text.one_line,
)


def write_pack(writeup: Writeup, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        _Pack(writeup, archive).write()


class _Pack:
    def __init__(self, writeup: Writeup, archive: zipfile.ZipFile) -> None:
        self._writeup, self._archive = writeup, archive
        self._dataset, self._workspace = writeup.dataset, writeup.dataset.workspace
        self._errors = cache(self._draw_errors)
        self._written: set[str] = set()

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
        self._add("images.csv", plain_text.spreadsheet(self._image_table()))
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
            self._archive.writestr(name, content)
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
        example = example_of(self._dataset, pair)
        return error_overlay(self._dataset.photo(pair), example, row.first.settings)

    def _errors_uri(self, pair: Pair) -> str:
        return _data_uri(self._errors(pair))

    def _errors_file(self, pair: Pair) -> str:
        return self._add_picture(f"figures/errors-{pair.id[:8]}", self._errors(pair))

    def _plot_file(self, plot: Plot) -> str:
        return self._add(f"figures/{plot.name}.svg", plot.svg.encode())

    def _photo_file(self, file_id: str) -> str:
        """The photo as it was uploaded, unless that would tell where it was taken."""
        content = read_file(file_path(self._workspace, file_id))
        header = open_image(io.BytesIO(content))
        if header.format == "JPEG" and ExifTags.IFD.GPSInfo not in header.getexif():
            return self._add(f"inputs/{file_id[:8]}.jpg", content)
        plain = encode(decode(io.BytesIO(content)).pixels)
        return self._add_picture(f"inputs/{file_id[:8]}", plain)

    def _image_table(self) -> Iterator[list[str]]:
        rows = self._writeup.rows
        yield ["Image", "One segment", *(f"Row {row.number}" for row in rows)]
        for image in self._writeup.results.hardest(rows, self._dataset.count):
            scores = [image.baseline, *(image.by_row.get(row.number) for row in rows)]
            yield [image.pair.name, *("" if one is None else f"{one:.6f}" for one in scores)]

    def _recipe(self) -> dict[str, object]:
        writeup, dataset = self._writeup, self._dataset
        used = (PLUGIN_SOURCES.get(method.entry) for method in writeup.methods)
        plugins = dict.fromkeys(source for _, source in filter(None, used))
        redrawn = [pair for pair in dataset.pairs() if pair.drawn or dataset.origin == "drawn"]
        return {
            "plugins": [self._add(f"plugin_{n}.py", code) for n, code in enumerate(plugins, 1)],
            "figures": list(map(self._figure_recipe, writeup.figures)),
            "dataset": {"name": dataset.name, "origin": dataset.origin, "meaning": dataset.meaning},
            "drawn": list(map(self._drawn_recipe, redrawn)),
            "rows": list(map(self._row_recipe, writeup.rows)),
            "clicks": writeup.results.clicks is not None,
        }

    def _row_recipe(self, row: Row) -> dict[str, object]:
        seeds = [tally.settings.model_dump() for tally in row.seeds]
        choices = choices_by_name(self._dataset, row.first.id) if row.first.by_hand else None
        return {"number": row.number, "seeds": seeds, "choices": choices}

    def _figure_recipe(self, figure: Figure) -> dict[str, object]:
        recipe = {"caption": figure.caption} | figure.recipe
        if "layers" in recipe:
            parts = ["background", *(f"layer-{n + 1}" for n in range(len(recipe["layers"])))]
        else:
            recipe["photo"] = self._photo_file(figure.image_id)
            parts = ["mask", "background"] if figure.kind == "composite" else []
        return recipe | {part: self._figure_file(figure, part) for part in parts}

    def _drawn_recipe(self, pair: Pair) -> dict[str, object]:
        """Masks made in the studio exist nowhere else, so they travel with their photos."""
        mask = self._add(f"inputs/{pair.id[:8]}-mask.png", example_of(self._dataset, pair).mask())
        photo = self._photo_file(pair.id)
        return {"name": pair.name, "size": pair.size, "photo": photo, "mask": mask}


def _data_uri(picture: Encoded) -> str:
    return f"data:{picture.media_type};base64,{base64.b64encode(picture.content).decode()}"
