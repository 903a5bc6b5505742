"""Settings in words, for controls and captions."""

import zlib
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.own.entries import BUILT_IN_NAMES
from grabcat.segmentation.settings import BASE_PRESET, Settings

_IN_COLUMNS = (
    "features",
    "normalize",
    "method",
    "linkage",
    "k",
    "bandwidth",
    "resize",
    "max_pixels",
    "seed",
)
_OPTIONS = {
    "random": "Random pixels",
    "k-means++": "k-means++",
    "farthest": "Farthest point",
    "nearest": "In blocks",
    "edges": "Along edges",
}


def option_title(option: str) -> str:
    if option in METHODS:
        return METHODS[option].title
    return _OPTIONS.get(option, option.capitalize())


def _with_weight(title: str, weight: float) -> str:
    return title if weight == 1 else f"{title} ×{weight:g}"


def value_in_words(settings: Settings, field: str) -> str:
    value = getattr(settings, field)
    if field == "features":
        return ", ".join(_with_weight(one.title, weight) for one, weight in settings.features)
    if field == "split":
        return ", ".join(map(str, value)) or "None"
    if field in ("normalize", "method"):
        return str(value.title)
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, str):
        return option_title(value)
    return "None" if value is None else f"{value:,}"


def departures(settings: Settings, preset: str, skip: Container[str] = ()) -> dict[str, str]:
    """Return the title and value of each setting that has an effect and differs from the preset."""
    return {
        str(Settings.model_fields[name].title): value_in_words(settings, name)
        for name in settings.changes_from(preset)
        if name not in skip
    }


def parameters_of(settings: Settings) -> list[str]:
    """Describe the features, normalisation, method, k and size, in that order."""
    method = settings.method.title
    if settings.uses("linkage"):
        method += f" ({option_title(settings.linkage)})"
    sizes = [f"×{settings.resize:g}"] if settings.resize else []
    sizes += [f"{settings.max_pixels:,} px"] if settings.max_pixels else []
    words = [value_in_words(settings, name) for name in ("features", "normalize")]
    return [*words, method, amount_of(settings), ", ".join(sizes) or "None"]


def amount_of(settings: Settings) -> str:
    """Return k as text, or the bandwidth for a method that does not use k."""
    return str(settings.k) if settings.uses("k") else f"bandwidth {settings.bandwidth:g}"


def with_k(amount: str) -> str:
    return f"k = {amount}" if amount[0].isdigit() else amount


def extras_of(settings: Settings, skip: Container[str] = _IN_COLUMNS) -> list[str]:
    changes = departures(settings, BASE_PRESET, skip)
    return [f"{title}: {value}" for title, value in changes.items()]


def caption_of(settings: Settings) -> str:
    seed = [f"seed {settings.seed}"] if settings.uses("seed") else []
    return "; ".join([in_words(parameters_of(settings)), *seed, *extras_of(settings)])


def own_names(used: Iterable[Mapping[str, Any]]) -> list[str]:
    """Return the names of the student's functions that these stored settings use."""
    names = (
        name.partition(":")[0]
        for fields in used
        for name in (fields["method"], *fields["features"], fields["normalize"])
    )
    return [name for name in dict.fromkeys(names) if name not in BUILT_IN_NAMES]


def in_words(parameters: Sequence[str], without: int | None = None) -> str:
    """Join the result of `parameters_of`, method first. `without` is an index to leave out."""
    features, normalisation, method, k, size = parameters
    scaling = "not normalised" if normalisation == "None" else normalisation
    words = [features, scaling, method, with_k(k), "full size" if size == "None" else size]
    return "; ".join(words[column] for column in (2, 0, 1, 3, 4) if column != without)


def beyond_the_course(settings: Settings) -> list[str]:
    """List the feature weights and further settings that differ from the course's preset."""
    weights = [_with_weight(one.title, weight) for one, weight in settings.features if weight != 1]
    return weights + extras_of(
        settings, skip=("method", "k", "bandwidth", "features", "seed", "split")
    )


def file_tag(settings: Settings) -> str:
    """Return a tag such as kmeans-k5-1a2b3c. The last part is a checksum of all the settings."""
    checksum = zlib.crc32(repr(sorted(settings.as_text().items())).encode())
    k = f"-k{settings.k}" if settings.uses("k") else ""
    return f"{settings.method.name}{k}-{checksum >> 8:06x}"
