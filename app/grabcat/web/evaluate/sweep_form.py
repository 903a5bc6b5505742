"""The form in which values are ticked: what it offers, and the combinations that it means."""

from collections.abc import Container, Iterable
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from grabcat.clustering.hac import LINKAGES
from grabcat.runtime.errors import InputError
from grabcat.scoring.combinations import MOST_COMBINATIONS, every_combination
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.wording import option_title

Ticked = Annotated[list[str], Field(max_length=MOST_COMBINATIONS)]

_GROUPINGS = {"alone": "Each alone", "xy": "Each with position", "together": "All together"}
_SIZES = {f"max_pixels={count}": f"{count:,} px" for count in (2500, 10_000, 50_000)}
_SIZES |= {f"resize={factor}": f"×{factor}" for factor in (0.05, 0.1, 0.2, 0.5)}
_SIZES |= {"max_pixels=": "None"}


class TickLine(NamedTuple):
    field: str
    title: str
    options: dict[str, str]  # each value with its title
    ticked: str  # the value that is ticked when the form opens
    method: str = ""  # if set, the line applies only to this method


def tick_lines(without: Container[str] = ()) -> list[TickLine]:
    features = {name: one.title for name, one in FEATURES.items() if name not in without}
    normalizations = {name: one.title for name, one in NORMALIZATIONS.items()}
    return [
        TickLine("features", "Features", features, "rgb"),
        TickLine("grouping", "Use features", _GROUPINGS, "alone"),
        TickLine("normalize", "Normalisation", normalizations, "zscore"),
        TickLine("method", "Method", _titled(METHODS), "kmeans"),
        TickLine("linkage", "HAC linkage", _titled(LINKAGES), "centroid", method="hac"),
        TickLine("seed", "Seeds", _numbers(range(5)), "0"),
        TickLine("k", "Segments (k)", _numbers((2, 3, 4, 5, 7, 10, 15, 20, 30)), "5"),
        TickLine(
            "bandwidth", "Bandwidth", _numbers((0.5, 0.75, 1, 1.5, 2)), "1", method="mean_shift"
        ),
        TickLine("size", "Resize", _SIZES, "max_pixels=50000"),
    ]


def _titled(names: Iterable[str]) -> dict[str, str]:
    return {name: option_title(name) for name in names}


def _numbers(numbers: Iterable[float]) -> dict[str, str]:
    return {str(number): str(number) for number in numbers}


class SweepForm(BaseModel):
    features: Ticked = []
    grouping: Annotated[list[Literal["alone", "xy", "together"]], Field(max_length=3)] = []
    normalize: Ticked = []
    method: Ticked = []
    linkage: Ticked = []
    k: Ticked = []
    bandwidth: Ticked = []
    size: Ticked = []
    seed: Ticked = []

    def sweep(self) -> list[Settings]:
        for line in tick_lines():
            needed = line.field != "seed" and line.method in ("", *self.method)
            if needed and not getattr(self, line.field):
                raise InputError(f"Tick at least one value beside “{line.title}”.")
        sets = {
            "alone": self.features,
            "xy": [",".join(dict.fromkeys([name, "xy"])) for name in self.features],
            "together": [",".join(self.features)],
        }
        values = self.model_dump(exclude={"grouping", "size"})
        values["features"] = [features for way in self.grouping for features in sets[way]]
        sizes = (size.partition("=") for size in self.size)
        return every_combination(values, [{field: value or None} for field, _, value in sizes])
