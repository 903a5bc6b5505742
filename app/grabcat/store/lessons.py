"""The lessons that people write. The owner's can be shared with the class."""

from collections.abc import Callable
from typing import NamedTuple

from grabcat.runtime.errors import NotFoundError, TooLargeError
from grabcat.store.database import new_id
from grabcat.store.files import delete_rows
from grabcat.store.folder import Workspace
from grabcat.store.revisions import Precondition

MOST_LESSONS = 50


class StoredLesson(NamedTuple):
    id: str
    markdown: str
    shared: bool
    revision: int
    own: bool


def list_lessons(workspace: Workspace) -> list[StoredLesson]:
    """One's own, and those that the owner shares."""
    rows = workspace.database.rows(
        """SELECT id, markdown, shared, revision, workspace = ?1 FROM lessons
        WHERE workspace = ?1 OR (shared AND workspace = ?2) ORDER BY rowid""",
        *(workspace.id, workspace.store.owner.id),
    )
    return [
        StoredLesson(key, text, bool(shared), at, bool(own)) for key, text, shared, at, own in rows
    ]


def get_lesson(workspace: Workspace, lesson_id: str, to_change: bool = False) -> StoredLesson:
    for lesson in list_lessons(workspace):
        if lesson.id == lesson_id and (lesson.own or not to_change):
            return lesson
    raise NotFoundError("That lesson is not among yours. It may have been deleted.")


def add_lesson(workspace: Workspace, markdown: str, precondition: Precondition) -> str:
    database = workspace.database

    def add() -> str:
        with database.transaction():
            if sum(lesson.own for lesson in list_lessons(workspace)) >= MOST_LESSONS:
                raise TooLargeError(f"You can keep {MOST_LESSONS} lessons. Delete one first.")
            sql = "INSERT INTO lessons (id, workspace, markdown) VALUES (?, ?, ?)"
            database.write(sql, lesson_id := new_id(), workspace.id, markdown)
            precondition.record(database, lesson_id)
        return lesson_id

    return precondition.once(database, add, str)


def change_lesson(
    workspace: Workspace, lesson_id: str, change: Callable[[str], str], precondition: Precondition
) -> None:
    """`change` is given the Markdown as it is now, and returns the new."""
    database = workspace.database
    with database.transaction():
        if not precondition.is_repeat(database):
            markdown = change(get_lesson(workspace, lesson_id, to_change=True).markdown)
            precondition.advance(database, "The lesson", "lessons", id=lesson_id)
            database.write("UPDATE lessons SET markdown = ? WHERE id = ?", markdown, lesson_id)


def share_lesson(workspace: Workspace, lesson_id: str, shared: bool) -> None:
    get_lesson(workspace, lesson_id, to_change=True)
    workspace.database.write("UPDATE lessons SET shared = ? WHERE id = ?", shared, lesson_id)


def delete_lesson(workspace: Workspace, lesson_id: str) -> None:
    get_lesson(workspace, lesson_id, to_change=True)
    delete_rows(workspace, "DELETE FROM lessons WHERE id = ?", lesson_id)
