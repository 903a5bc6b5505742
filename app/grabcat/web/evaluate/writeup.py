"""A write-up's figures and answers, its page and its export."""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Body, Depends, Response
from pydantic import BaseModel, ConfigDict, Field

from grabcat.experiments.results import Results
from grabcat.imaging.write import Encoded
from grabcat.runtime.errors import InputError, NotFoundError, StoreError
from grabcat.segmentation.pipeline import memory_to_segment
from grabcat.segmentation.settings import Settings
from grabcat.store import figures
from grabcat.store.datasets import Dataset
from grabcat.store.figures import Figure, SavedText
from grabcat.store.folder import Workspace
from grabcat.store.preferences import preference, set_preference
from grabcat.store.revisions import Precondition
from grabcat.studio.exports import memory_to_export
from grabcat.web.core.dependencies import (
    CompositionDep,
    ImageDep,
    LibraryDep,
    PreconditionDep,
    WorkspaceDep,
)
from grabcat.web.core.jobs import JobsDep, Memory
from grabcat.web.core.responses import BYTES, PICTURE, download, picture
from grabcat.web.core.templating import page
from grabcat.web.evaluate.common import DatasetDep, FigureDep, dataset_page
from grabcat.writeup.checklist import FIGURES_NEEDED, checklist, figure_counts, same_settings
from grabcat.writeup.citations import Numbering, as_shown, cited
from grabcat.writeup.figures import (
    is_outdated,
    keep_composite,
    keep_composition,
    keep_segmentation,
    memory_to_keep,
)
from grabcat.writeup.numbering import numbering_in, numbering_of, tie_loose_citations
from grabcat.writeup.outline import HEADING, Writeup, is_answer_key
from grabcat.writeup.pack import memory_to_pack, write_pack

api = APIRouter(tags=["write-up"])

MOST_LETTERS = 20_000
Text = Annotated[str, Field(max_length=MOST_LETTERS)]


_NUMBERING = "The figure and row numbers that the writer saw, if they may have changed since."


class NewFigure(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: figures.FigureKind
    note: Text = ""
    settings: Settings | None = Field(None, description="By default, the photo's current ones.")
    view: str = "mean"
    segment: int = Field(0, description="The one that the view `alone` shows.")


class FigureChange(BaseModel):
    kind: Literal["successful", "unsuccessful"] | None = None
    note: Text | None = None
    numbering: Numbering | None = Field(None, description=_NUMBERING)


class TextInfo(BaseModel):
    text: str = Field(description="With the numbers that its figures and rows have now.")
    revision: int

    @classmethod
    def of(cls, workspace: Workspace, saved: SavedText) -> "TextInfo":
        return cls(text=as_shown(saved, numbering_of(workspace)), revision=saved.revision)


def _as_written(
    workspace: Workspace,
    text: str,
    before: SavedText | None = None,
    seen: Numbering | None = None,
) -> SavedText:
    if seen and seen.dataset != preference(workspace, "writeup_dataset"):
        set_preference(workspace, "writeup_dataset", seen.dataset)
    return cited(text, seen or numbering_of(workspace), before)


class KeptFigure(BaseModel):
    id: str
    count: int = Field(description="Figures of its kind; those with the same settings count once.")
    needed: int = Field(description="How many of its kind the homework asks for.")
    same_as: int | None = Field(description="The number of a figure with the same settings.")

    @classmethod
    def once(
        cls, workspace: Workspace, precondition: Precondition, keep: Callable[[], str]
    ) -> "KeptFigure":
        figure_id = precondition.once(workspace.database, keep, str)
        kept, figure = figures.list_figures(workspace), figures.find_figure(workspace, figure_id)
        return cls(
            id=figure_id,
            count=figure_counts(kept)[figure.kind],
            needed=FIGURES_NEEDED[figure.kind],
            same_as=same_settings(kept, figure),
        )


@api.post("/images/{image_id}/figures")
async def keep_figure(
    library: LibraryDep,
    image: ImageDep,
    jobs: JobsDep,
    precondition: PreconditionDep,
    new: NewFigure,
) -> KeptFigure:
    """Keep a view of a segmentation, or the photo's composite. `revision` is the selection's."""
    note = await jobs.quick(lambda: _as_written(library.workspace, new.note))
    if new.kind == "composite":
        keep = partial(keep_composite, library, image, note, precondition)
        memory: Memory = partial(memory_to_export, library, image, "composite", screen=True)
    else:
        settings = new.settings or image.settings
        shown = settings, new.view, new.segment
        keep = partial(keep_segmentation, library, image, new.kind, note, *shown, precondition)
        memory = memory_to_segment(library.photo(image), settings)
    return await jobs.edit(lambda: KeptFigure.once(library.workspace, precondition, keep), memory)


@api.post("/compositions/{composition_id}/figures")
async def keep_arrangement(
    library: LibraryDep,
    composition: CompositionDep,
    jobs: JobsDep,
    precondition: PreconditionDep,
    note: Annotated[Text, Body(embed=True)] = "",
) -> KeptFigure:
    written = await jobs.quick(lambda: _as_written(library.workspace, note))
    keep = partial(keep_composition, library, composition, written, precondition)
    return await jobs.edit(
        lambda: KeptFigure.once(library.workspace, precondition, keep),
        lambda: memory_to_keep(library, composition),
    )


@api.patch("/figures/{figure_id}", status_code=204)
def change_figure(
    workspace: WorkspaceDep, figure: FigureDep, precondition: PreconditionDep, change: FigureChange
) -> None:
    if change.kind and figure.kind == "composite":
        raise InputError("A composite is not marked successful or unsuccessful.")
    if change.note is not None:
        note = _as_written(workspace, change.note, figure.note, change.numbering)
        figures.save_note(workspace, figure, note, precondition)
    if change.kind:
        figures.save_kind(workspace, figure, change.kind)


@api.get("/figures/{figure_id}")
def get_note(workspace: WorkspaceDep, figure: FigureDep) -> TextInfo:
    return TextInfo.of(workspace, figure.note)


@api.delete("/figures/{figure_id}", status_code=204)
def delete_figure(workspace: WorkspaceDep, figure: FigureDep) -> None:
    figures.remove_figure(workspace, figure)


@api.get("/figures/{figure_id}/{part}", **PICTURE)
def get_figure(workspace: WorkspaceDep, figure: FigureDep, part: str) -> Response:
    return picture(figures.figure_picture(workspace, figure, part))


def _question(key: str) -> str:
    if not is_answer_key(key):
        raise NotFoundError("The write-up has no such question.")
    return key


QuestionDep = Annotated[str, Depends(_question)]


@api.get("/answers/{key}")
def get_answer(workspace: WorkspaceDep, question: QuestionDep) -> TextInfo:
    return TextInfo.of(workspace, figures.list_answers(workspace)[question])


@api.put("/answers/{key}", status_code=204)
def put_answer(
    workspace: WorkspaceDep,
    question: QuestionDep,
    precondition: PreconditionDep,
    text: Annotated[Text, Body()],
    numbering: Annotated[Numbering | None, Body(description=_NUMBERING)] = None,
) -> None:
    answer = _as_written(workspace, text, figures.list_answers(workspace)[question], numbering)
    if question in HEADING:
        answer = answer._replace(citations=[])
    figures.save_answer(workspace, question, answer, precondition)


@api.get("/datasets/{dataset_id}/write-up", **BYTES)
async def get_pack(library: LibraryDep, dataset: DatasetDep, jobs: JobsDep) -> Response:
    """A zip of the report as HTML and Markdown, the table, the figures and a script."""
    writeup = await jobs.run(lambda: Writeup(dataset))

    def work() -> Response:
        file = io.BytesIO()
        write_pack(library, writeup, file)
        return download(Encoded(file.getvalue(), "application/zip"), dataset.name, "write-up.zip")

    return await jobs.run(work, lambda: memory_to_pack(writeup))


pages = APIRouter(prefix="/evaluate/{dataset_id}/write-up")


@pages.get("")
async def write_up(dataset: DatasetDep, jobs: JobsDep) -> Response:
    def work() -> Response:
        writeup = _opened(dataset)
        return dataset_page(
            "writeup",
            dataset,
            writeup=writeup,
            checks=checklist(writeup),
            same_settings=partial(same_settings, writeup.figures),
            studio_url=_studio_url,
            is_outdated=is_outdated,
            most_letters=MOST_LETTERS,
            **_picture_urls(writeup),
        )

    return await jobs.run(work)


@pages.get("/checklist")
async def checklist_items(dataset: DatasetDep, jobs: JobsDep) -> Response:
    def work() -> Response:
        writeup = Writeup(dataset)
        return page("evaluate/checked.html", writeup=writeup, checks=checklist(writeup))

    return await jobs.run(work)


@pages.get("/report")
async def report(dataset: DatasetDep, jobs: JobsDep) -> Response:
    """The report that the exported zip holds, to read and print."""

    def work() -> Response:
        writeup = _opened(dataset)
        return dataset_page("report_preview", dataset, writeup=writeup, **_picture_urls(writeup))

    return await jobs.run(work)


def _opened(dataset: Dataset) -> Writeup:
    """Load the write-up, after linking citations whose figure or row has appeared since."""
    workspace = dataset.workspace
    with suppress(StoreError):  # the write-up must open on a full disk too
        tie_loose_citations(
            workspace, numbering_in(figures.list_figures(workspace), Results(dataset))
        )
    return Writeup(dataset)


def _picture_urls(writeup: Writeup) -> dict[str, Callable[..., str]]:
    row = writeup.results.typical
    trial = f"/api/datasets/{writeup.dataset.id}/trials/{row and row.first.id}"
    return {
        "figure_url": lambda figure, part: f"/api/figures/{figure.id}/{part}",
        "errors_url": lambda pair: f"{trial}/pairs/{pair.id}/errors",
    }


def _studio_url(figure: Figure) -> str:
    """A segmentation opens with its own settings, unless they need a plugin that has gone."""
    url = f"/studio/{figure.image_id}"
    if figure.kind != "composite" and figure.recipe["settings"]:
        with suppress(InputError):
            url += f"?{urlencode(Settings.parse(figure.recipe['settings'][0]).as_text())}"
    return url
