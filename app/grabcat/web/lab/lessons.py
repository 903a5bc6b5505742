"""Listing, writing, importing and downloading lessons."""

from functools import lru_cache, reduce
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Response, UploadFile
from pydantic import BaseModel, Field

from grabcat.imaging.write import Encoded
from grabcat.lab.lessons import BUILT_IN, Lesson, Part, built_in, read_lesson, with_part
from grabcat.lab.setup import MOST_PARTS
from grabcat.runtime.errors import InputError
from grabcat.runtime.markdown import markdown_line
from grabcat.store import lessons
from grabcat.store.folder import Workspace
from grabcat.store.images import list_images
from grabcat.store.lessons import StoredLesson
from grabcat.store.revisions import Precondition
from grabcat.store.sharing import shared_ids
from grabcat.web.core.dependencies import IdempotencyDep, PreconditionDep, WorkspaceDep
from grabcat.web.core.responses import BYTES, download
from grabcat.web.core.templating import page
from grabcat.web.lab.work import PHOTO_PREFIX

api = APIRouter(prefix="/lessons", tags=["lab"])
pages = APIRouter(prefix="/lessons")

_read = lru_cache(maxsize=200)(read_lesson)  # each page of the lab holds every lesson


class LessonInfo(Lesson):
    id: str
    built_in: bool
    own: bool
    shared: bool
    revision: int

    @classmethod
    def of(cls, stored: StoredLesson) -> "LessonInfo":
        return cls.model_validate(
            stored._asdict() | dict(_read(stored.markdown), built_in=stored.id in BUILT_IN)
        )


class NewLesson(BaseModel):
    title: str = Field(min_length=1, max_length=200)
    parts: list[Part] = Field([], max_length=MOST_PARTS)


def _built_in(name: str) -> StoredLesson:
    return StoredLesson(name, built_in(name), shared=True, revision=0, own=False)


def stored_lesson(workspace: WorkspaceDep, lesson_id: str) -> StoredLesson:
    return (
        _built_in(lesson_id) if lesson_id in BUILT_IN else lessons.get_lesson(workspace, lesson_id)
    )


LessonDep = Annotated[StoredLesson, Depends(stored_lesson)]


@api.get("")
def all_lessons(workspace: WorkspaceDep) -> list[LessonInfo]:
    """The built-in ones, one's own, and those that the teacher shares."""
    return list(map(LessonInfo.of, [*map(_built_in, BUILT_IN), *lessons.list_lessons(workspace)]))


@api.post("")
def begin_lesson(
    workspace: WorkspaceDep, precondition: IdempotencyDep, new: NewLesson
) -> LessonInfo:
    markdown = reduce(with_part, new.parts, f"# {markdown_line(new.title)}\n")
    return _added(workspace, markdown, precondition)


@api.post("/import")
def import_lesson(
    workspace: WorkspaceDep, precondition: IdempotencyDep, file: UploadFile
) -> LessonInfo:
    try:
        markdown = file.file.read().decode("utf-8-sig")
    except UnicodeError:
        raise InputError("The file is not UTF-8 text. Save it again with that encoding.") from None
    return _added(workspace, markdown, precondition)


def _added(workspace: Workspace, markdown: str, precondition: Precondition) -> LessonInfo:
    lesson_id = lessons.add_lesson(workspace, _checked(markdown), precondition)
    return LessonInfo.of(lessons.get_lesson(workspace, lesson_id))


def _checked(markdown: str) -> str:
    """The text as it will be stored. Raises if it is not a lesson."""
    storable = markdown.encode(errors="replace").decode()
    _read(storable)
    return storable


@api.get("/{lesson_id}/markdown", **BYTES)
def download_lesson(lesson: LessonDep) -> Response:
    file = Encoded(lesson.markdown.encode(), "text/markdown")
    return download(file, f"{_read(lesson.markdown).title}.md", "lesson.md")


@api.put("/{lesson_id}/markdown", status_code=204)
def rewrite_lesson(
    workspace: WorkspaceDep,
    lesson: LessonDep,
    precondition: PreconditionDep,
    markdown: Annotated[str, Body(embed=True)],
) -> None:
    checked = _checked(markdown)
    lessons.change_lesson(workspace, lesson.id, lambda _: checked, precondition)


@api.post("/{lesson_id}/parts")
def add_part(
    workspace: WorkspaceDep, lesson: LessonDep, precondition: PreconditionDep, part: Part
) -> LessonInfo:
    def extended(markdown: str) -> str:
        longer = _checked(with_part(markdown, part))
        if len(_read(longer).parts) == len(_read(markdown).parts):
            raise InputError(
                "The lesson ends inside a ``` code block. Edit it to close that first."
            )
        return longer

    lessons.change_lesson(workspace, lesson.id, extended, precondition)
    return LessonInfo.of(lessons.get_lesson(workspace, lesson.id))


@api.delete("/{lesson_id}", status_code=204)
def delete_lesson(workspace: WorkspaceDep, lesson: LessonDep) -> None:
    lessons.delete_lesson(workspace, lesson.id)


@pages.get("")
def lessons_page(workspace: WorkspaceDep) -> Response:
    listed, photos = all_lessons(workspace), list_images(workspace, "photo")
    # Sharing a lesson does not share its photos, so the teacher is offered those too.
    inputs = {lesson.id: {part.state.input for part in lesson.parts} for lesson in listed}
    shown = {
        lesson_id: [photo for photo in photos if PHOTO_PREFIX + photo.id in names]
        for lesson_id, names in inputs.items()
    }
    return page("lab/lessons.html", lessons=listed, photos=shown, shared=shared_ids(workspace))


@pages.get("/{lesson_id}")
def lesson_editor(workspace: WorkspaceDep, lesson_id: str) -> Response:
    stored = lessons.get_lesson(workspace, lesson_id, to_change=True)
    return page("lab/editor.html", lesson=LessonInfo.of(stored), markdown=stored.markdown)
