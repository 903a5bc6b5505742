"""The form in which values are ticked: what it offers, and the combinations that it means."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from grabcat.clustering.hac import LINKAGES
from grabcat.evaluation.combinations import MOST_COMBINATIONS, every_combination
from grabcat.runtime.errors import InputError
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.wording import option_title

Ticked = Annotated[list[str], Field(max_length=MOST_COMBINATIONS)]

_GROUPINGS = {"alone": "Each alone", "xy": "Each with position", "together": "All together"}
_SIZES = {f"max_pixels={count}": f"{count:,} px" for count in (2500, 10_000, 50_000)}
_SIZES |= {f"resize={factor}": f"×{factor}" for factor in (0.05, 0.1, 0.2, 0.5)}
_SIZES |= {"max_pixels=": "None"}


def offered() -> list[tuple[str, str, dict[str, str], str]]:
    """Each line's field, its title, its values with their titles, and the one ticked at first."""
    return [
        ("features", "Features", {name: one.title for name, one in FEATURES.items()}, "rgb"),
        ("grouping", "Try them", _GROUPINGS, "alone"),
        (
            "normalize",
            "Normalisation",
            {n: one.title for n, one in NORMALIZATIONS.items()},
            "zscore",
        ),
        ("method", "Method", {name: option_title(name) for name in ("kmeans", "hac")}, "kmeans"),
        ("linkage", "HAC linkage", {name: option_title(name) for name in LINKAGES}, "centroid"),
        ("k", "Segments (k)", {str(k): str(k) for k in (2, 3, 4, 5, 7, 10, 15, 20, 30)}, "5"),
        ("size", "Resize", _SIZES, "max_pixels=50000"),
        ("seed", "k-means seeds", {str(seed): str(seed) for seed in range(5)}, "0"),
    ]


class SweepForm(BaseModel):
    features: Ticked = []
    grouping: Annotated[list[Literal["alone", "xy", "together"]], Field(max_length=3)] = []
    normalize: Ticked = []
    method: Ticked = []
    linkage: Ticked = []
    k: Ticked = []
    size: Ticked = []
    seed: Ticked = []

    def sweep(self) -> list[Settings]:
        idle = {"linkage": "hac", "seed": "kmeans"}
        for name, title, *_ in offered():
            if not getattr(self, name) and (name not in idle or idle[name] in self.method):
                raise InputError(f"Tick at least one value beside “{title}”.")
        sets = {
            "alone": self.features,
            "xy": [",".join(dict.fromkeys([name, "xy"])) for name in self.features],
            "together": [",".join(self.features)],
        }
        values = self.model_dump(exclude={"grouping", "size"})
        values["features"] = [features for way in self.grouping for features in sets[way]]
        sizes = (size.partition("=") for size in self.size)
        return every_combination(values, [{field: value or None} for field, _, value in sizes])
