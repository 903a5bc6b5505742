"""Making an exported write-up's figures again."""

from collections.abc import Iterator

from grabcat.compose.canvas import Canvas
from grabcat.compose.finish import Finish
from grabcat.compose.placing import Bounds
from grabcat.compose.scene import Layer, Placement, Scene
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size, as_rgba
from grabcat.imaging.read import read_image
from grabcat.imaging.write import Picture, encode
from grabcat.runtime.arrays import Pixels
from grabcat.scoring.datasets.sources import read_file
from grabcat.scoring.label_maps import as_segmentation
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.views import render
from grabcat.writeup.reproduce.exported import ExportedPack, Recipe


class RemadeFigures:
    def __init__(self, pack: ExportedPack) -> None:
        self._pack = pack

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content."""
        for number, figure in enumerate(self._pack.recipe["figures"], 1):
            if "views" in figure:
                pictures = self._segmentation(figure)
            else:
                scene = self._composite(figure) if "mask" in figure else self._arrangement(figure)
                pictures = {"result": scene.draw()}
            for part, picture in pictures.items():
                yield f"figure-{number}-{part}.png", encode(picture).content

    def _read(self, figure: Recipe, part: str) -> Pixels:
        return read_image(self._pack.folder / figure[part])

    def _segmentation(self, figure: Recipe) -> dict[str, Picture]:
        photo = Photo.of(self._read(figure, "photo"), self._pack.models)
        if "labels" in figure:
            result = as_segmentation(photo, read_file(self._pack.folder / figure["labels"]))
        else:
            result = segment_photo(photo, *self._pack.settings(figure, figure["settings"]))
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
