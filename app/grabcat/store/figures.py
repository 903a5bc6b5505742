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
from grabcat.store.folder import Store, Workspace
from grabcat.store.images import StoredImage, get_image
from grabcat.store.quota import check_room
from grabcat.store.revisions import Precondition

FigureKind = Literal["successful", "unsuccessful", "composite"]

MOST_FIGURES = 40
_OWN = "FROM figures JOIN images ON images.id = image WHERE workspace = ?"


class Citation(NamedTuple):
    """A reference in a text to one figure or row, or to a range of them."""

    start: int
    end: int
    kind: Literal["figure", "row"]
    numbers: list[int]  # as they were written
    targets: list[str | None]  # the id of each; None where no figure or row had that number


class SavedText(NamedTuple):
    text: str = ""
    revision: int = 0
    citations: list[Citation] | None = None  # None if the text has not been searched yet


class Figure(NamedTuple):
    id: str
    image_id: str
    image_name: str
    kind: FigureKind
    note: SavedText
    caption: str
    recipe: dict[str, Any]

    @property
    def provenance(self) -> Provenance:
        return Provenance.model_validate(self.recipe["provenance"])

    @property
    def shown(self) -> dict[str, str]:
        """The title of each picture that the figure shows: first the inputs, then the results."""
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
        f"""SELECT figures.id, image, name, kind, caption, recipe, note, figures.revision, citations
        {_OWN}
        ORDER BY kind = 'composite', kind, figures.rowid""",
        workspace.id,
    )
    return [
        Figure(figure_id, image_id, name, kind, _saved(*note), caption, json.loads(recipe))
        for figure_id, image_id, name, kind, caption, recipe, *note in rows
    ]


def find_figure(workspace: Workspace, figure_id: str) -> Figure:
    for figure in list_figures(workspace):
        if figure.id == figure_id:
            return figure
    raise NotFoundError("That figure is no longer kept.")


def add_figure(
    image: StoredImage,
    kind: FigureKind,
    note: SavedText,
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
        sql = "INSERT INTO figures VALUES (?, ?, ?, ?, ?, ?, 0, ?)"
        values = note.text, caption, json.dumps(recipe), json.dumps(note.citations)
        database.write(sql, figure_id, image.id, kind, *values)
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


def save_note(
    workspace: Workspace, figure: Figure, note: SavedText, precondition: Precondition
) -> None:
    with workspace.database.transaction():
        if precondition.is_repeat(workspace.database):
            return
        precondition.advance(workspace.database, "The note", "figures", id=figure.id)
        sql = "UPDATE figures SET note = ?, citations = ? WHERE id = ?"
        workspace.database.write(sql, note.text, json.dumps(note.citations), figure.id)


def list_answers(workspace: Workspace) -> defaultdict[str, SavedText]:
    sql = "SELECT question, text, revision, citations FROM answers WHERE workspace = ?"
    rows = workspace.database.rows(sql, workspace.id)
    return defaultdict(SavedText, {question: _saved(*saved) for question, *saved in rows})


def save_answer(
    workspace: Workspace, question: str, answer: SavedText, precondition: Precondition
) -> None:
    database = workspace.database
    with database.transaction():
        if precondition.is_repeat(database):
            return
        database.write(
            "INSERT OR IGNORE INTO answers VALUES (?, ?, '', 0, NULL)", workspace.id, question
        )
        precondition.advance(
            database, "The answer", "answers", workspace=workspace.id, question=question
        )
        sql = "UPDATE answers SET text = ?, citations = ? WHERE workspace = ? AND question = ?"
        database.write(sql, answer.text, json.dumps(answer.citations), workspace.id, question)


def workspaces_not_yet_read(store: Store) -> list[Workspace]:
    """The workspaces with texts that were saved before GrabCat tracked citations."""
    sql = """SELECT workspace FROM answers WHERE citations IS NULL UNION
        SELECT workspace FROM figures JOIN images ON images.id = image WHERE citations IS NULL"""
    return [Workspace(store, workspace_id) for (workspace_id,) in store.database.rows(sql)]


def _saved(text: str, revision: int, citations: str | None) -> SavedText:
    found = json.loads(citations or "null")
    return SavedText(text, revision, None if found is None else [Citation(*one) for one in found])


def save_citations(workspace: Workspace, key: str, text: SavedText) -> None:
    """Save the citations of a note or answer, unless its text has been edited since.

    The revision does not change.
    """
    values = json.dumps(text.citations), key, text.revision
    sql = "UPDATE {} SET citations = ? WHERE {} = ? AND revision = ?"
    workspace.database.write(sql.format("figures", "id"), *values)
    workspace.database.write(
        f"{sql.format('answers', 'question')} AND workspace = ?", *values, workspace.id
    )
