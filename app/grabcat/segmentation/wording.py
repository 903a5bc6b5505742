"""Settings in words, for controls and captions."""

from collections.abc import Container

from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.settings import Settings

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


def value_in_words(settings: Settings, field: str) -> str:
    value = getattr(settings, field)
    if field == "features":
        return ", ".join(
            feature.title if weight == 1 else f"{feature.title} ×{weight:g}"
            for feature, weight in settings.features
        )
    if field == "split":
        return ", ".join(map(str, value)) or "None"
    if field == "normalize":
        return settings.normalize.title
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, str):
        return option_title(value)
    return "None" if value is None else f"{value:,}"


def departures(settings: Settings, preset: str, skip: Container[str] = ()) -> dict[str, str]:
    """Title and value of each setting that has an effect and differs from the preset's."""
    return {
        str(Settings.model_fields[name].title): value_in_words(settings, name)
        for name in settings.changes_from(preset)
        if name not in skip
    }
