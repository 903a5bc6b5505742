"""The figures and answers kept for a write-up."""

import json
from typing import Any, Literal, NamedTuple

from grabcat.imaging.write import Encoded
from grabcat.runtime.errors import NotFoundError, TooLargeError
from grabcat.segmentation.views import VIEWS
from grabcat.store.database import new_id
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, get_image
from grabcat.store.quota import check_room

FigureKind = Literal["successful", "unsuccessful", "composite"]

MOST_FIGURES = 40
_OWN = "FROM figures JOIN images ON images.id = image WHERE workspace = ?"


class Figure(NamedTuple):
    id: str
    image_id: str
    image_name: str
    kind: FigureKind
    note: str
    caption: str
    recipe: dict[str, Any]

    @property
    def shown(self) -> dict[str, str]:
        """The parts that stand side by side, with titles: the inputs, then what they made."""
        views = self.recipe.get("views", {})
        return {
            part: VIEWS[views[part]].title if part in views else part.replace("-", " ").capitalize()
            for part in self.recipe["shown"]
        }


def list_figures(workspace: Workspace) -> list[Figure]:
    """In the order of a report: successes, failures, composites."""
    rows = workspace.database.rows(
        f"""SELECT figures.id, image, name, kind, note, caption, recipe {_OWN}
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
) -> str:
    database, figure_id = image.workspace.database, new_id()
    with database.transaction():
        get_image(image.workspace, image.id)  # it may have been deleted meanwhile
        if len(list_figures(image.workspace)) >= MOST_FIGURES:
            raise TooLargeError(f"A write-up holds {MOST_FIGURES} figures. Remove one first.")
        check_room(image.workspace, sum(len(picture.content) for picture in pictures.values()))
        sql = "INSERT INTO figures VALUES (?, ?, ?, ?, ?, ?)"
        database.write(sql, figure_id, image.id, kind, note, caption, json.dumps(recipe))
        for part, picture in pictures.items():
            sql = "INSERT INTO figure_pictures VALUES (?, ?, ?, ?)"
            database.write(sql, figure_id, part, *picture)
    return figure_id


def figure_picture(workspace: Workspace, figure: Figure, part: str) -> Encoded:
    sql = "SELECT content, media_type FROM figure_pictures WHERE figure = ? AND part = ?"
    if rows := workspace.database.rows(sql, figure.id, part):
        return Encoded(*rows[0])
    raise NotFoundError("The figure has no such picture.")


def save_figure(workspace: Workspace, figure: Figure) -> None:
    sql = "UPDATE figures SET kind = ?, note = ? WHERE id = ?"
    workspace.database.write(sql, figure.kind, figure.note, figure.id)


def remove_figure(workspace: Workspace, figure: Figure) -> None:
    workspace.database.write("DELETE FROM figures WHERE id = ?", figure.id)
    workspace.database.erase_history()


def list_answers(workspace: Workspace) -> dict[str, str]:
    sql = "SELECT question, text FROM answers WHERE workspace = ?"
    return {row["question"]: row["text"] for row in workspace.database.rows(sql, workspace.id)}


def save_answer(workspace: Workspace, question: str, text: str) -> None:
    sql = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?)"
    workspace.database.write(sql, workspace.id, question, text)
