"""The photos and backgrounds in a workspace's library."""

import json
import sqlite3
from dataclasses import dataclass
from typing import IO, Any, Literal

from grabcat.cutout.finish import Finish
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import decode, read_image
from grabcat.imaging.write import Encoded, encode_thumbnail
from grabcat.runtime.errors import NotFoundError
from grabcat.segmentation.settings import DEFAULT_SETTINGS, Settings
from grabcat.store.files import adding_file, delete_files, file_path
from grabcat.store.folder import Workspace
from grabcat.store.names import storable_name

Role = Literal["photo", "background"]

_SELECT = """SELECT id, role, name, width, height, notices, settings, background, finish
    FROM images WHERE workspace = ?"""


@dataclass(frozen=True)
class StoredImage:
    workspace: Workspace
    id: str
    role: Role
    name: str
    size: Size
    notices: list[str]
    saved_settings: dict[str, Any]
    background: str
    finish: Finish

    @property
    def settings(self) -> Settings:
        """Raises InputError if they name a plugin's function that is not loaded now."""
        return Settings.parse(self.saved_settings)

    @property
    def photo(self) -> Photo:
        path = file_path(self.workspace, self.id)
        owner = self.workspace.id, self.id
        return Photo(owner, self.size, lambda: read_image(path), self.workspace.store.cache)

    def thumbnail(self) -> Encoded:
        sql = "SELECT thumbnail, thumbnail_type FROM images WHERE id = ?"
        return Encoded(*found(self.workspace.database.rows(sql, self.id)))

    def save_settings(self, settings: Settings) -> None:
        sql = "UPDATE images SET settings = ? WHERE id = ?"
        self.workspace.database.write(sql, settings.model_dump_json(), self.id)

    def save_finish(self, finish: Finish) -> None:
        sql = "UPDATE images SET finish = ? WHERE id = ?"
        self.workspace.database.write(sql, finish.model_dump_json(), self.id)

    def delete(self) -> None:
        delete_files(self.workspace, [self.id])


def add_image(
    workspace: Workspace, file: IO[bytes], name: str, role: Role = "photo"
) -> StoredImage:
    """Keep `file` as it is, if it can be read as a picture."""
    pixels, notices = decode(file)
    size = Size.of(pixels)
    preview = Photo.of(pixels).preview
    thumbnail = encode_thumbnail(preview)
    name = storable_name(name)
    settings = DEFAULT_SETTINGS.model_dump_json()
    with adding_file(workspace, file) as image_id:
        workspace.database.write(
            """INSERT INTO images (id, workspace, role, name, width, height, notices, settings,
                thumbnail, thumbnail_type) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(image_id, workspace.id, role, name, *size, json.dumps(notices), settings, *thumbnail),
        )
    image = get_image(workspace, image_id)
    image.photo.remember(pixels, preview)
    return image


def get_image(workspace: Workspace, image_id: str) -> StoredImage:
    rows = workspace.database.rows(f"{_SELECT} AND id = ?", workspace.id, image_id)
    return _from_row(workspace, found(rows))


def list_images(workspace: Workspace, role: Role) -> list[StoredImage]:
    """Newest first."""
    rows = workspace.database.rows(
        f"{_SELECT} AND role = ? ORDER BY rowid DESC", workspace.id, role
    )
    return [_from_row(workspace, row) for row in rows]


def found(rows: list[sqlite3.Row]) -> sqlite3.Row:
    if not rows:
        raise NotFoundError("That photo is not in your library. It may have been deleted.")
    return rows[0]


def _from_row(workspace: Workspace, row: sqlite3.Row) -> StoredImage:
    return StoredImage(
        workspace=workspace,
        id=row["id"],
        role=row["role"],
        name=row["name"],
        size=Size(row["width"], row["height"]),
        notices=json.loads(row["notices"]),
        saved_settings=json.loads(row["settings"]),
        background=row["background"],
        finish=Finish.model_validate_json(row["finish"]),
    )
