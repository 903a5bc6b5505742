"""Everything that a link to the lab says, with its bounds."""

import re
from typing import Annotated, Literal, Self, get_args
from urllib.parse import urlencode

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from grabcat.clustering.hac import Linkage
from grabcat.clustering.seeding import Init
from grabcat.runtime.arrays import Floats
from grabcat.runtime.errors import InputError

MOST_K = 256
MOST_DRAWN = 256
MOST_SEED = 999_999_999
MOST_ITERATIONS = 300
MOST_GAUSSIANS = 32
MOST_PARTS = 60
LAST_STEP = 999  # past the end of any run

_NUMBERS = r"[0-9]{1,3}(_[0-9]{1,3})*"
_RUN = rf"(random|k-means\+\+|farthest|elbow|own)\.[0-9]{{1,9}}(\.{_NUMBERS})?"


def _written_as(pattern: str, expected: str) -> AfterValidator:
    """Accept empty text or a match, and explain a mismatch in words rather than by its pattern."""

    def check(text: str, info: ValidationInfo) -> str:
        if text and not re.fullmatch(pattern, text):
            raise ValueError(f"{info.field_name}: should {expected}.")
        return text

    return AfterValidator(check)


Space = Literal["rgb", "lab"]
LabMethod = Literal["kmeans", "hac", "gaussian_mixture", "mean_shift"]
LAB_METHODS: tuple[LabMethod, ...] = get_args(LabMethod)
View = Literal["original", "result", "rival", "cube", "tree", "palette", "tab"]

# What a part of a lesson can keep in sight, with titles.
SHOWABLE = {
    "original": "The original",
    "result": "The result",
    "cube": "The colour cube",
    "tree": "The dendrogram",
    "palette": "The palette",
    "tab": "The open tab",
    "steps": "The chart and the algorithm",
    "method": "The choice of method",
    "input": "The choice of input",
    "k": "k, bandwidth and linkage",
    "options": "Options",
}
_SHOWN = f"({'|'.join(SHOWABLE)})"


def _as_method(value: object) -> object:
    """`true` stands for k-means."""
    return {"true": "kmeans", "1": "kmeans", "false": "", "0": ""}.get(str(value).lower(), value)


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
    weight: float = Field(1, ge=0.1, le=3, description="What x and y are multiplied by.")
    space: Space = Field("rgb", description="How colours are measured.")
    points: Numbers = Field("", description="Drawn points, as x_y_x_y...")


PLAIN = Source()


class Setup(Source):
    """The data, and how it is clustered."""

    method: LabMethod = "kmeans"
    k: int = Field(8, ge=1, le=MOST_K)
    init: Literal[Init, "elbow", "own"] = "random"
    seed: Seed = 1
    centers: Numbers = Field("", description="Own starting centres, their coordinates joined by _.")
    linkage: Linkage = "centroid"
    bandwidth: int = Field(40, ge=5, le=200, description="The radius of mean shift's windows.")

    def for_run(self, name: str) -> Self:
        """This setup with the start that `name` gives as init.seed or init.seed.centers."""
        init, seed, *centers = name.split(".")
        return self.model_copy(
            update={"init": init, "seed": int(seed), "centers": "".join(centers)}
        )


class Comparison(Setup):
    against: RunName = Field("", description="Another run, as init.seed or init.seed.centers.")
    beside: Annotated[Literal[LabMethod, ""], BeforeValidator(_as_method)] = Field(
        "", description="Another method, to run on the same data."
    )


class LabState(Comparison):
    """A setup, and how the page shows it."""

    step: int | None = Field(None, ge=0, le=LAST_STEP)  # without one, the page plays
    clusters: int | None = Field(None, ge=1, le=MOST_K)  # left so far, while stepping through HAC
    speed: int = Field(2, ge=0, le=4)
    view: Literal["palette", "segments"] = "palette"
    tab: Literal["runs", "seeds", "k", "save", "try", "ideas"] = "runs"
    lesson: str = Field("", pattern=r"^\w{0,24}$")  # a built-in one's name, or a stored one's id
    part: int = Field(0, ge=0, le=MOST_PARTS)  # the one whose text is showing, from 1
    show: Annotated[
        _Text, _written_as(f"{_SHOWN}(_{_SHOWN})*", "name views, as in result_cube")
    ] = ""
    full: Literal[View, ""] = ""  # the view that fills the screen
    contest: bool = False
    reveal: bool = False  # the answer to the part's question
    follow: bool = False  # the teacher
    runs: RunNames = ""
    yaw: int = Field(-15, ge=-360, le=360)
    pitch: int = Field(20, ge=-90, le=90)

    def link(self, **changes: object) -> str:
        fields = self.model_dump(exclude_defaults=True) | changes
        written = {name: "true" if value is True else value for name, value in fields.items()}
        return f"/lab?{urlencode(written)}"


def parse_rows(numbers: str, axes: int, name: str) -> Floats:
    values = np.array(numbers.split("_") if numbers else [], np.float64)
    if len(values) % axes:
        raise InputError(f"{name}: each needs {axes} numbers, but there are {len(values)} in all.")
    return values.reshape(-1, axes)
