"""The settings form: what it offers, and reading what it sends."""

from typing import Annotated, Any

from fastapi import Depends, Request

from grabcat.models.download import ModelStatus
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.segmentation.settings import PRESETS, Settings

_FIELDS = Settings.model_json_schema()["properties"]


def form_context(settings: Settings, model: ModelStatus) -> dict[str, Any]:
    return {
        "settings": settings,
        "fields": _FIELDS,
        "methods": list(METHODS.values()),
        "presets": [name for name in PRESETS if name not in model.withheld],
        "preset": matching_preset(settings),
        "features": [feature for name, feature in FEATURES.items() if name not in model.withheld],
        "weights": {feature.name: weight for feature, weight in settings.features},
        "normalizations": list(NORMALIZATIONS.values()),
    }


def matching_preset(settings: Settings) -> str | None:
    preset = settings.nearest_preset()
    return preset if set(settings.changes_from(preset)) <= {"k", "seed", "split"} else None


async def _read_form(request: Request) -> Settings:
    form = request.query_params if request.method == "GET" else await request.form()
    fields = {name: str(form[name]) for name in Settings.model_fields if name in form}
    chosen = (f"{name}:{form.get(f'weight-{name}', 1)}" for name in form.getlist("features"))
    fields["features"] = ",".join(chosen) or ","
    fields.setdefault("neighbors", "false")
    fields["max_pixels" if form.get("size_by") == "resize" else "resize"] = ""
    return Settings.from_text(fields)


FormSettings = Annotated[Settings, Depends(_read_form)]
