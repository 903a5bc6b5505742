"""The figures and answers kept for a write-up."""

import json
from collections import defaultdict
from typing import Any, Literal, NamedTuple

from grabcat.imaging.write import Encoded
from grabcat.runtime.errors import NotFoundError, TooLargeError
from grabcat.segmentation.provenance import Provenance
from grabcat.segmentation.views import VIEWS
from grabcat.store.database import new_id
from grabcat.store.files import delete_rows
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, get_image
from grabcat.store.quota import check_room
from grabcat.store.revisions import Precondition

FigureKind = Literal["successful", "unsuccessful", "composite"]

MOST_FIGURES = 40
_OWN = "FROM figures JOIN images ON images.id = image WHERE workspace = ?"


class SavedText(NamedTuple):
    text: str = ""
    revision: int = 0


class Figure(NamedTuple):
    id: str
    image_id: str
    image_name: str
    kind: FigureKind
    note: str
    caption: str
    revision: int  # of the note
    recipe: dict[str, Any]

    @property
    def provenance(self) -> Provenance:
        return Provenance.model_validate(self.recipe["provenance"])

    @property
    def shown(self) -> dict[str, str]:
        """The parts that stand side by side, with titles: the inputs, then what they made."""
        views = self.recipe.get("views", {})
        holds_the_photo = any(VIEWS[name].is_figure for name in views.values())
        return {
            part: VIEWS[views[part]].title if part in views else part.replace("-", " ").capitalize()
            for part in self.recipe["shown"]
            if part != "photo" or not holds_the_photo
        }


def list_figures(workspace: Workspace) -> list[Figure]:
    """In the order of a report: successes, failures, composites."""
    rows = workspace.database.rows(
        f"""SELECT figures.id, image, name, kind, note, caption, figures.revision, recipe {_OWN}
        ORDER BY kind = 'composite', kind, figures.rowid""",
        workspace.id,
    )
    return [Figure._make([*row[:-1], json.loads(row["recipe"])]) for row in rows]


def find_figure(workspace: Workspace, figure_id: str) -> Figure:
    for figure in list_figures(workspace):
        if figure.id == figure_id:
            return figure
    raise NotFoundError("That figure is no longer kept.")


def add_figure(
    image: StoredImage,
    kind: FigureKind,
    note: str,
    caption: str,
    recipe: dict[str, Any],
    pictures: dict[str, Encoded],
    precondition: Precondition,
) -> str:
    database, figure_id = image.workspace.database, new_id()
    with database.transaction():
        get_image(image.workspace, image.id)  # it may have been deleted meanwhile
        if len(list_figures(image.workspace)) >= MOST_FIGURES:
            raise TooLargeError(f"A write-up holds {MOST_FIGURES} figures. Remove one first.")
        check_room(image.workspace, sum(len(picture.content) for picture in pictures.values()))
        sql = "INSERT INTO figures VALUES (?, ?, ?, ?, ?, ?, 0)"
        database.write(sql, figure_id, image.id, kind, note, caption, json.dumps(recipe))
        for part, picture in pictures.items():
            sql = "INSERT INTO figure_pictures VALUES (?, ?, ?, ?)"
            database.write(sql, figure_id, part, *picture)
        precondition.record(database, figure_id)
    return figure_id


def figure_picture(workspace: Workspace, figure: Figure, part: str) -> Encoded:
    sql = "SELECT content, media_type FROM figure_pictures WHERE figure = ? AND part = ?"
    if rows := workspace.database.rows(sql, figure.id, part):
        return Encoded(*rows[0])
    raise NotFoundError("The figure has no such picture.")


def remove_figure(workspace: Workspace, figure: Figure) -> None:
    delete_rows(workspace, "DELETE FROM figures WHERE id = ?", figure.id)


def save_kind(workspace: Workspace, figure: Figure, kind: FigureKind) -> None:
    workspace.database.write("UPDATE figures SET kind = ? WHERE id = ?", kind, figure.id)


def save_note(workspace: Workspace, figure: Figure, note: str, precondition: Precondition) -> None:
    with workspace.database.transaction():
        if precondition.is_repeat(workspace.database):
            return
        precondition.advance(workspace.database, "The note", "figures", id=figure.id)
        workspace.database.write("UPDATE figures SET note = ? WHERE id = ?", note, figure.id)


def list_answers(workspace: Workspace) -> defaultdict[str, SavedText]:
    sql = "SELECT question, text, revision FROM answers WHERE workspace = ?"
    rows = workspace.database.rows(sql, workspace.id)
    return defaultdict(SavedText, {question: SavedText(*saved) for question, *saved in rows})


def save_answer(workspace: Workspace, question: str, text: str, precondition: Precondition) -> None:
    database = workspace.database
    with database.transaction():
        if precondition.is_repeat(database):
            return
        database.write("INSERT OR IGNORE INTO answers VALUES (?, ?, '', 0)", workspace.id, question)
        precondition.advance(
            database, "The answer", "answers", workspace=workspace.id, question=question
        )
        sql = "UPDATE answers SET text = ? WHERE workspace = ? AND question = ?"
        database.write(sql, text, workspace.id, question)
