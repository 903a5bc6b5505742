"""Keeping a write-up's figures and answers, and exporting it."""

import io
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, ConfigDict, Field

from grabcat.evaluation.writeup.checklist import FIGURES_NEEDED, figure_counts, same_settings
from grabcat.evaluation.writeup.figures import keep_composite, keep_composition, keep_segmentation
from grabcat.evaluation.writeup.outline import Writeup, is_answer_key
from grabcat.evaluation.writeup.pack import write_pack
from grabcat.imaging.write import Encoded
from grabcat.runtime.errors import InputError, NotFoundError
from grabcat.segmentation.settings import Settings
from grabcat.store import figures
from grabcat.store.folder import Workspace
from grabcat.web.api.compositions import OwnComposition
from grabcat.web.dependencies import Own, OwnImage
from grabcat.web.evaluate.dependencies import OwnDataset, OwnFigure
from grabcat.web.jobs import Jobs, memory_for
from grabcat.web.responses import BYTES, PICTURE, download, picture

router = APIRouter(tags=["write-up"])

MOST_LETTERS = 20_000
Text = Annotated[str, Field(max_length=MOST_LETTERS)]

_MANY_PHOTOS_MEMORY = 512 * 2**20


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


class KeptFigure(BaseModel):
    id: str
    count: int = Field(description="Figures of its kind; those with the same settings count once.")
    needed: int = Field(description="How many of its kind the homework asks for.")
    same_as: int | None = Field(description="The number of a figure with the same settings.")

    @classmethod
    def of(cls, workspace: Workspace, figure_id: str) -> "KeptFigure":
        kept, figure = figures.list_figures(workspace), figures.find_figure(workspace, figure_id)
        return cls(
            id=figure_id,
            count=figure_counts(kept)[figure.kind],
            needed=FIGURES_NEEDED[figure.kind],
            same_as=same_settings(kept, figure),
        )


@router.post("/images/{image_id}/figures")
async def keep_figure(image: OwnImage, jobs: Jobs, new: NewFigure) -> KeptFigure:
    """Keep a view of a segmentation, or the photo's composite as it is now."""
    settings = None if new.kind == "composite" else new.settings or image.settings

    def work() -> KeptFigure:
        if settings is None:
            kept = keep_composite(image, new.note)
        else:
            kept = keep_segmentation(image, new.kind, new.note, settings, new.view, new.segment)
        return KeptFigure.of(image.workspace, kept)

    return await jobs.edit(work, memory_for(image.photo, settings, full_size=settings is None))


@router.post("/compositions/{composition_id}/figures")
async def keep_arrangement(
    composition: OwnComposition, jobs: Jobs, note: Annotated[Text, Body(embed=True)] = ""
) -> KeptFigure:
    def work() -> KeptFigure:
        return KeptFigure.of(composition.workspace, keep_composition(composition, note))

    return await jobs.edit(work, _MANY_PHOTOS_MEMORY)


@router.patch("/figures/{figure_id}", status_code=204)
def change_figure(workspace: Own, figure: OwnFigure, change: FigureChange) -> None:
    if change.kind and figure.kind == "composite":
        raise InputError("A composite is not marked successful or unsuccessful.")
    figures.save_figure(workspace, figure._replace(**change.model_dump(exclude_none=True)))


@router.delete("/figures/{figure_id}", status_code=204)
def delete_figure(workspace: Own, figure: OwnFigure) -> None:
    figures.remove_figure(workspace, figure)


@router.get("/figures/{figure_id}/{part}", **PICTURE)
def get_figure(workspace: Own, figure: OwnFigure, part: str) -> Response:
    return picture(figures.figure_picture(workspace, figure, part))


@router.put("/answers/{key}", status_code=204)
def put_answer(workspace: Own, key: str, text: Annotated[Text, Body(embed=True)]) -> None:
    if not is_answer_key(key):
        raise NotFoundError("The write-up has no such question.")
    figures.save_answer(workspace, key, text)


@router.get("/datasets/{dataset_id}/write-up", **BYTES)
async def get_pack(dataset: OwnDataset, jobs: Jobs) -> Response:
    """A zip of the report as HTML and Markdown, the table, the figures and a script."""

    def work() -> Response:
        file = io.BytesIO()
        write_pack(Writeup(dataset), file)
        return download(Encoded(file.getvalue(), "application/zip"), dataset.name, "write-up.zip")

    return await jobs.heavy(work, _MANY_PHOTOS_MEMORY)
