"""Reading an exported write-up, of this version of GrabCat or of 0.1."""

import csv
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grabcat.runtime.assets import ModelSource
from grabcat.runtime.errors import InputError
from grabcat.segmentation.own.plugins import load_plugin
from grabcat.segmentation.own.speed import LIMITS, Limit
from grabcat.segmentation.settings import Settings

Recipe = Mapping[str, Any]


class ExportedPack:
    def __init__(self, folder: Path, models: ModelSource) -> None:
        self.folder, self.models = folder, models
        try:
            self.recipe: Recipe = json.loads((folder / "recipe.json").read_text(encoding="utf-8"))
            self.origin: str = self.recipe["dataset"]["origin"]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{folder} has no readable recipe.json. Give an exported write-up."
            ) from error
        # Reuse the recorded size limits, so results do not depend on this computer's speed.
        for key, (points, _) in self.recipe.get("speeds", {}).items():
            LIMITS[key] = Limit(points, final=True)

    def settings(self, item: Recipe, saved: list[Recipe]) -> list[Settings]:
        """Load the plugins that made this item, and parse its settings.

        A pack from GrabCat 0.1 has one list of plugins for all items.
        """
        for name in item.get("plugins", self.recipe.get("plugins")):
            load_plugin(self.folder / name)
        return [Settings.parse(fields) for fields in saved]

    def table(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
