"""The photos and backgrounds in a workspace's library."""

import json
from dataclasses import dataclass
from typing import IO, Any, Literal, NamedTuple

from grabcat.compose.background import Background
from grabcat.compose.finish import Finish
from grabcat.imaging.pixels import Size
from grabcat.imaging.write import Encoded
from grabcat.runtime.errors import NotFoundError
from grabcat.segmentation.settings import DEFAULT_SETTINGS, Settings
from grabcat.store.database import storable_name
from grabcat.store.files import adding_file, delete_files
from grabcat.store.folder import Workspace
from grabcat.store.revisions import UNCONDITIONAL, Precondition

ImageRole = Literal["photo", "background"]

_SELECT = """SELECT id, role, name, width, height, notices, settings, background, finish,
    choices_revision, batch, created FROM images WHERE workspace = ?"""
_NOT_FOUND = "That photo is not in your library. It may have been deleted."


class NewImage(NamedTuple):
    name: str
    role: ImageRole
    size: Size
    notices: list[str]
    thumbnail: Encoded
    copy_of: str | None
    batch: str | None


@dataclass(frozen=True)
class StoredImage:
    workspace: Workspace
    id: str
    role: ImageRole
    name: str
    size: Size
    notices: list[str]
    saved_settings: dict[str, Any]
    background: Background
    finish: Finish
    choices_revision: int  # of the three fields above
    batch: str | None  # shared by photos that were added together
    created: str  # in UTC

    @property
    def settings(self) -> Settings:
        """The saved settings. Raises InputError if they need a plugin that is not loaded."""
        return Settings.parse(self.saved_settings)

    def thumbnail(self) -> Encoded:
        sql = "SELECT thumbnail, thumbnail_type FROM images WHERE id = ?"
        if rows := self.workspace.database.rows(sql, self.id):
            return Encoded(*rows[0])
        raise NotFoundError(_NOT_FOUND)

    def save_settings(self, settings: Settings, precondition: Precondition = UNCONDITIONAL) -> None:
        self._save("settings", settings.model_dump_json(), precondition)

    def save_finish(self, finish: Finish, precondition: Precondition) -> None:
        self._save("finish", finish.model_dump_json(), precondition)

    def save_background(self, background: Background, precondition: Precondition) -> None:
        with self.workspace.database.transaction():
            if background.kind == "image":
                get_image(self.workspace, background.value)
            self._save("background", str(background), precondition)

    def rename(self, name: str) -> None:
        sql = "UPDATE images SET name = ? WHERE id = ?"
        self.workspace.database.write(sql, storable_name(name), self.id)

    def delete(self) -> None:
        delete_files(self.workspace, "SELECT ?", self.id)

    def _save(self, column: str, value: str, precondition: Precondition) -> None:
        database = self.workspace.database
        with database.transaction():
            if precondition.is_repeat(database):
                return
            precondition.advance(database, "The photo", "images", "choices_revision", id=self.id)
            database.write(f"UPDATE images SET {column} = ? WHERE id = ?", value, self.id)


def insert_image(
    workspace: Workspace, file: IO[bytes], new: NewImage, precondition: Precondition
) -> StoredImage:
    with adding_file(workspace, file) as image_id:
        workspace.database.write(
            """INSERT INTO images (id, workspace, role, name, width, height, notices, copy_of,
                batch, settings, thumbnail, thumbnail_type)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(image_id, workspace.id, new.role, storable_name(new.name), *new.size),
            *(json.dumps(new.notices), new.copy_of, new.batch, DEFAULT_SETTINGS.model_dump_json()),
            *new.thumbnail,
        )
        precondition.record(workspace.database, image_id)
    return get_image(workspace, image_id)


def get_image(workspace: Workspace, image_id: str) -> StoredImage:
    for image in _select(workspace, "id", image_id):
        return image
    raise NotFoundError(_NOT_FOUND)


def find_image_copy(workspace: Workspace, original: str) -> StoredImage | None:
    return next(iter(_select(workspace, "copy_of", original)), None)


def list_images(workspace: Workspace, role: ImageRole) -> list[StoredImage]:
    """Newest first."""
    return _select(workspace, "role", role)


def photos_in(workspace: Workspace, batch: str) -> list[StoredImage]:
    """In the order in which they were added."""
    return _select(workspace, "batch", batch)[::-1]


def photos_on(background: StoredImage) -> list[StoredImage]:
    return _select(background.workspace, "background", str(Background("image", background.id)))


def _select(workspace: Workspace, column: str, value: str) -> list[StoredImage]:
    sql = f"{_SELECT} AND {column} = ? ORDER BY rowid DESC"
    return [
        StoredImage(
            workspace=workspace,
            id=row["id"],
            role=row["role"],
            name=row["name"],
            size=Size(row["width"], row["height"]),
            notices=json.loads(row["notices"]),
            saved_settings=json.loads(row["settings"]),
            background=Background.parse(row["background"]),
            finish=Finish.model_validate_json(row["finish"]),
            choices_revision=row["choices_revision"],
            batch=row["batch"],
            created=row["created"],
        )
        for row in workspace.database.rows(sql, workspace.id, value)
    ]
