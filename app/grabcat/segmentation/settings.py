"""The settings of a segmentation. The form, URL query, JSON body and command all use this model."""

from collections.abc import Hashable, Mapping
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from grabcat.clustering.hac import Linkage
from grabcat.clustering.seeding import Init
from grabcat.runtime.errors import InputError, describe_errors
from grabcat.segmentation.choices import Weighted, parse_features, parse_method, parse_normalization
from grabcat.segmentation.methods import METHODS, MOST_SEGMENTS, Method, idle_options
from grabcat.segmentation.normalization import Normalization
from grabcat.segmentation.own.calling import OwnCode
from grabcat.segmentation.provenance import Plugin

DEFAULT_PRESET = "best"
BASE_PRESET = "course"  # sweeps start from this preset, and captions list differences from it

_COURSE = {
    "method": "kmeans",
    "k": 5,
    "bandwidth": 1.0,
    "features": ["rgb"],
    "normalize": "zscore",
    "linkage": "centroid",
    "neighbors": False,
    "init": "random",
    "max_iter": 100,
    "restarts": 1,
    "seed": 0,
    "max_pixels": 50_000,
    "resize": None,
    "superpixels": 0,
    "smooth": 0.0,
    "enlarge": "nearest",
    "split": (),
}
_BEST = _COURSE | {
    "method": "hac",
    "features": ["xy:0.2", "lab:0.8", "texture:0.1", "border:0.5", "sides:0.4", "subject:1.6"],
    "linkage": "ward",
    "neighbors": True,
    "init": "k-means++",
    "restarts": 3,
    "max_pixels": 160_000,
    "superpixels": 2000,
    "smooth": 0.65,
    "enlarge": "edges",
}
_LEARNED = _BEST | {"features": ["learned", "lab:0.2"], "smooth": 0.3}
PRESETS: dict[str, dict[str, Any]] = {"best": _BEST, "course": _COURSE, "learned": _LEARNED}

Features = Annotated[
    tuple[Weighted, ...],
    PlainValidator(parse_features),
    PlainSerializer(lambda features: [str(feature) for feature in features]),
    WithJsonSchema({"type": "array", "items": {"type": "string"}, "examples": [["rgb", "xy:0.5"]]}),
]
Normalize = Annotated[
    Normalization,
    PlainValidator(parse_normalization),
    PlainSerializer(lambda normalization: normalization.name),
    WithJsonSchema({"type": "string", "examples": ["zscore"]}),
]
MethodChoice = Annotated[
    Method,
    PlainValidator(parse_method),
    PlainSerializer(lambda method: method.name),
    WithJsonSchema({"type": "string", "examples": list(METHODS)}),
]


def _split_text(value: object) -> object:
    return (value.split(",") if value else ()) if isinstance(value, str | None) else value


Splits = Annotated[tuple[NonNegativeInt, ...], BeforeValidator(_split_text)]


def _describe_input(schema: dict[str, Any]) -> None:
    del schema["required"]
    schema["properties"]["preset"] = {"enum": list(PRESETS), "default": DEFAULT_PRESET}


Canonical = frozenset[tuple[str, Hashable]]


def canonical(fields: Mapping[str, Any], *ignored: str) -> Canonical:
    """Return a form of the settings that is equal whenever they ask for the same segmentation.

    It takes the fields as they are stored, so it works even if a plugin that they name is missing.
    """
    lists = {"features": frozenset(fields["features"]), "split": tuple(fields["split"])}
    idle = {*idle_options(fields["method"]), *ignored}
    return frozenset(item for item in {**fields, **lists}.items() if item[0] not in idle)


class Settings(BaseModel):
    """Fields that are left out come from `preset`, whose name is not kept."""

    model_config = ConfigDict(frozen=True, extra="forbid", json_schema_extra=_describe_input)

    method: MethodChoice = Field(
        title="Method", description="How the pixels are grouped into clusters."
    )
    k: int = Field(ge=1, le=MOST_SEGMENTS, title="Segments (k)", description="How many segments.")
    bandwidth: float = Field(
        ge=0.01,
        le=1000,
        title="Bandwidth",
        description="The radius of mean shift's windows. A larger one gives fewer segments.",
    )
    features: Features = Field(
        title="Features", description="What is compared, each with an optional weight."
    )
    normalize: Normalize = Field(
        title="Normalisation", description="Puts the features on one scale before weighting."
    )
    linkage: Linkage = Field(
        title="Linkage", description="How HAC measures the distance between two clusters."
    )
    neighbors: bool = Field(
        title="Neighbours only", description="HAC merges only regions that touch."
    )
    init: Init = Field(title="Start", description="How k-means picks its first centres.")
    max_iter: int = Field(
        ge=1,
        le=1000,
        title="Most iterations",
        description="The method stops here if it has not settled.",
    )
    restarts: int = Field(
        ge=1, le=50, title="Restarts", description="k-means runs this often and keeps the lowest J."
    )
    seed: int = Field(
        ge=0, le=2**32 - 1, title="Seed", description="The same seed gives the same random start."
    )
    max_pixels: int | None = Field(
        ge=1, le=10**9, title="Most pixels", description="A larger photo is shrunk to this first."
    )
    resize: float | None = Field(
        gt=0, le=1, title="Resize", description="Each side is first scaled by this factor."
    )
    superpixels: int = Field(
        ge=0,
        le=10_000,
        title="Superpixels",
        description="Cluster about this many small regions; 0 clusters pixels.",
    )
    smooth: float = Field(
        ge=0,
        le=1,
        title="Smoothing",
        description="How far features are evened out between the photo's edges.",
    )
    enlarge: Literal["nearest", "edges"] = Field(
        title="Enlarging",
        description="The labels are enlarged in blocks, or so that they follow edges.",
    )
    split: Splits = Field(
        max_length=64,
        title="Split segments",
        description="Afterwards, each of these segments in turn is clustered into two.",
    )

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        fields = dict(given)
        preset = fields.pop("preset", DEFAULT_PRESET)
        if not isinstance(preset, str) or preset not in PRESETS:
            raise InputError(f"No preset is called {preset!r}. Use {', '.join(PRESETS)}.")
        if fields.get("resize") is not None:
            fields.setdefault("max_pixels", None)
        return PRESETS[preset] | fields

    @classmethod
    def parse(cls, fields: Mapping[str, object]) -> "Settings":
        """Like `model_validate`, but raises InputError."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(describe_errors(error.errors())) from None

    @classmethod
    def from_text(cls, fields: Mapping[str, str]) -> "Settings":
        """Parse a form or a URL query, in which an empty value means None."""
        return cls.parse({name: value or None for name, value in fields.items()})

    def as_text(self) -> dict[str, str]:
        lists = {name: ",".join(map(str, getattr(self, name))) for name in ("features", "split")}
        fields = self.model_dump() | lists
        return {name: "" if value is None else str(value) for name, value in fields.items()}

    @property
    def channels(self) -> int:
        return sum(feature.channels for feature, _ in self.features)

    @property
    def own_code(self) -> list[OwnCode]:
        features = (feature.code for feature, _ in self.features)
        return list(filter(None, [self.method.code, *features, self.normalize.code]))

    @property
    def plugins(self) -> list[Plugin]:
        return list(dict.fromkeys(code.plugin for code in self.own_code if code.plugin))

    def uses(self, name: str) -> bool:
        """Whether that setting has an effect under this method."""
        return name not in idle_options(self.method.name)

    def canonical(self, *ignored: str) -> Canonical:
        return canonical(self.model_dump(), *ignored)

    def changes_from(self, preset: str) -> list[str]:
        """The fields that have an effect under this method and differ from the preset's."""
        base = canonical(PRESETS[preset] | {"method": self.method.name}, "method")
        changed = dict(self.canonical() - base - {("method", PRESETS[preset]["method"])})
        return [name for name in type(self).model_fields if name in changed]

    def nearest_preset(self) -> str:
        return min(PRESETS, key=lambda preset: len(self.changes_from(preset)))


DEFAULT_SETTINGS = Settings.parse({})
