"""A lesson as one HTML file, which holds the lab's own scripts and styles and the recorded runs."""

import posixpath
import re
from graphlib import TopologicalSorter

from fastapi import APIRouter, Response

from grabcat.imaging.write import Encoded
from grabcat.runtime.assets import ASSETS
from grabcat.runtime.errors import InputError
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import BYTES, download
from grabcat.web.core.templating import STATIC_URL, templates
from grabcat.web.lab.lessons import LessonDep, LessonInfo
from grabcat.web.lab.recording import Recording
from grabcat.web.lab.views import lab_context
from grabcat.web.lab.work import MATRIX_BYTES, LabDep

api = APIRouter(prefix="/lessons", tags=["lab"])

_IMPORT = re.compile(r'^((?:import |} from |import .* from ))"(\.[^"]+)";$', re.MULTILINE)


@api.get("/{lesson_id}/offline", **BYTES)
async def download_offline(lab: LabDep, jobs: JobsDep, stored: LessonDep) -> Response:
    """One HTML file that needs no server. It holds any photos that the lesson shows."""
    lesson = LessonInfo.of(stored)
    # A contest runs starts that nobody can record in advance.
    lesson.parts = [part for part in lesson.parts if not part.state.contest]
    if not lesson.parts:
        raise InputError("The lesson has no parts yet. Add one in the lab first.")
    for part in lesson.parts:
        await lab.prepared(part.state)

    def work() -> Response:
        recording = Recording.that_fits(lesson, lab.lab_input)
        first = lesson.parts[0].state.model_copy(update={"lesson": lesson.id, "part": 1})
        text = templates.get_template("lab/offline.html").render(
            lab_context(first, [lesson]) | {"offline": True},
            lesson=lesson,
            recorded={name: vars(recording)[name] for name in ("choices", "answers", "contents")},
            scripts=_modules("js/lab/offline/main.js"),
            source=_source,
        )
        content = text.replace(f"{STATIC_URL}/icons.svg#", "#icon-").encode()
        return download(Encoded(content, "text/html"), f"{lesson.title}.html", "lesson.html")

    return await jobs.run(work, MATRIX_BYTES)


def _source(path: str) -> str:
    return (ASSETS / "static" / path).read_text(encoding="utf-8")


def _modules(entry: str) -> list[tuple[str, str]]:
    """The modules that `entry` needs, each after its imports, which it names by their paths."""
    sources: dict[str, str] = {}
    imports: dict[str, list[str]] = {}

    def add(path: str) -> None:
        def resolved(found: re.Match[str]) -> str:
            imports[path].append(posixpath.normpath(f"{posixpath.dirname(path)}/{found[2]}"))
            return f'{found[1]}"{imports[path][-1]}";'

        if path not in imports:
            imports[path] = []
            sources[path] = _IMPORT.sub(resolved, _source(path))
            for other in imports[path]:
                add(other)

    add(entry)
    return [(path, sources[path]) for path in TopologicalSorter(imports).static_order()]
