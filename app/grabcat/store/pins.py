"""Settings kept for comparing results side by side."""

import json
from typing import Any, NamedTuple

from grabcat.runtime.errors import NotFoundError, TooLargeError
from grabcat.segmentation.settings import Settings, canonical
from grabcat.store.database import new_id
from grabcat.store.files import delete_rows
from grabcat.store.images import StoredImage

MOST_PINS = 12


class Pin(NamedTuple):
    id: str
    saved_settings: dict[str, Any]


def list_pins(image: StoredImage) -> list[Pin]:
    sql = "SELECT id, settings FROM pins WHERE image = ? ORDER BY rowid"
    rows = image.workspace.database.rows(sql, image.id)
    return [Pin(row["id"], json.loads(row["settings"])) for row in rows]


def find_pin(image: StoredImage, pin_id: str) -> Pin:
    for pin in list_pins(image):
        if pin.id == pin_id:
            return pin
    raise NotFoundError("That result is no longer pinned.")


def add_pin(image: StoredImage, settings: Settings) -> Pin:
    """The same settings are pinned only once."""
    database = image.workspace.database
    with database.transaction():
        pins = list_pins(image)
        for pin in pins:
            if canonical(pin.saved_settings) == settings.canonical():
                return pin
        if len(pins) >= MOST_PINS:
            raise TooLargeError(f"A photo holds {MOST_PINS} pins. Unpin one under Compare first.")
        sql = "INSERT INTO pins VALUES (?, ?, ?)"
        database.write(sql, new_id(), image.id, settings.model_dump_json())
        return list_pins(image)[-1]


def remove_pin(image: StoredImage, pin_id: str) -> None:
    delete_rows(image.workspace, "DELETE FROM pins WHERE id = ?", find_pin(image, pin_id).id)
