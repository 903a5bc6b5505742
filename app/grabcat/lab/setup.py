"""Everything that a link to the lab says, with its bounds."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlencode

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from grabcat.clustering.hac import Linkage
from grabcat.clustering.seeding import Init
from grabcat.runtime.arrays import Floats
from grabcat.runtime.errors import InputError

MOST_K = 256
MOST_DRAWN = 256
MOST_SEED = 999_999_999
MOST_ITERATIONS = 300
LESSON_PARTS = 12
LAST_STEP = 999  # past the end of any run

_NUMBERS = r"[0-9]{1,3}(_[0-9]{1,3})*"
_RUN = rf"(random|k-means\+\+|farthest|own)\.[0-9]{{1,9}}(\.{_NUMBERS})?"


def _written_as(pattern: str, expected: str) -> AfterValidator:
    """Accept empty text or a match, and explain a mismatch in words rather than by its pattern."""

    def check(text: str, info: ValidationInfo) -> str:
        if text and not re.fullmatch(pattern, text):
            raise ValueError(f"{info.field_name}: should {expected}.")
        return text

    return AfterValidator(check)


Seed = Annotated[int, Field(ge=0, le=MOST_SEED)]
_Text = Annotated[str, Field(max_length=6000)]  # room for 256 centres with position
Numbers = Annotated[_Text, _written_as(_NUMBERS, "be whole numbers under 1000, joined by _")]
RunName = Annotated[_Text, _written_as(_RUN, "name a run, as in random.7")]
RunNames = Annotated[
    _Text, _written_as(rf"{_RUN}(\*{_RUN}){{0,11}}", "list up to 12 runs, as in random.7*random.8")
]


class Source(BaseModel):
    """Which data is clustered."""

    model_config = ConfigDict(frozen=True)

    input: str = Field("scene", max_length=80, description="An input's name, or photo-ID.")
    scene: Seed = Field(0, description="Which generated scene or scatter of points.")
    position: bool = Field(False, description="Cluster pixels by x and y as well as colour.")
    points: Numbers = Field("", description="Drawn points, as x_y_x_y...")


class Setup(Source):
    """The data, and how it is clustered."""

    method: Literal["kmeans", "hac"] = "kmeans"
    k: int = Field(8, ge=1, le=MOST_K)
    init: Literal[Init, "own"] = "random"
    seed: Seed = 1
    centers: Numbers = Field("", description="Own starting centres, their coordinates joined by _.")
    linkage: Linkage = "centroid"

    def for_run(self, name: str) -> Self:
        """This setup with the start that `name` gives as init.seed or init.seed.centers."""
        init, seed, *centers = name.split(".")
        return self.model_copy(
            update={"init": init, "seed": int(seed), "centers": "".join(centers)}
        )


class Comparison(Setup):
    against: RunName = Field("", description="Another run, as init.seed or init.seed.centers.")


class LabState(Comparison):
    """A setup, and how the page shows it."""

    step: int | None = Field(None, ge=0, le=LAST_STEP)  # without one, the page plays
    clusters: int | None = Field(None, ge=1, le=MOST_K)  # left so far, while stepping through HAC
    speed: int = Field(2, ge=0, le=4)
    view: Literal["palette", "segments"] = "palette"
    beside: bool = False
    tab: Literal["runs", "seeds", "k", "save", "try", "ideas"] = "runs"
    lesson: int = Field(0, ge=0, le=LESSON_PARTS)  # the part whose question is showing, if any
    runs: RunNames = ""
    yaw: int = Field(-15, ge=-360, le=360)
    pitch: int = Field(20, ge=-90, le=90)

    def link(self, **changes: object) -> str:
        return f"/lab?{urlencode(self.model_dump(exclude_defaults=True) | changes)}"


def parse_rows(numbers: str, axes: int, name: str) -> Floats:
    values = np.array(numbers.split("_") if numbers else [], np.float64)
    if len(values) % axes:
        raise InputError(f"{name}: each needs {axes} numbers, but there are {len(values)} in all.")
    return values.reshape(-1, axes)
