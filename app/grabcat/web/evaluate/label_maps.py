"""Importing label maps that another program made, and looking at them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response, UploadFile
from pydantic import BaseModel, Field

from grabcat.experiments.label_maps import (
    import_label_maps,
    memory_to_import,
    memory_to_show,
    segmentation_in,
)
from grabcat.imaging.write import encode_for_screen
from grabcat.runtime.errors import NotFoundError
from grabcat.segmentation.views import render
from grabcat.web.core.dependencies import IdempotencyDep, LibraryDep, ServicesDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import PICTURE, picture
from grabcat.web.evaluate.common import DatasetDep, PairDep, TrialDep, dataset_page, uploaded_files
from grabcat.web.evaluate.writeup import KeptFigure
from grabcat.writeup.figures import keep_label_map

api = APIRouter(prefix="/datasets/{dataset_id}", tags=["sweeps"])
pages = APIRouter(prefix="/evaluate/{dataset_id}/label-maps")


class ImportedMaps(BaseModel):
    left_out: dict[str, str] = Field(description="Why each of these files is not used.")


@api.post("/label-maps", status_code=202)
async def upload_label_maps(
    dataset: DatasetDep,
    services: ServicesDep,
    jobs: JobsDep,
    precondition: IdempotencyDep,
    file: UploadFile,
    listing: UploadFile | None = None,
) -> ImportedMaps:
    """Add a row from a zip of PNG, .npy or .mat files named like the photos. A sweep scores it."""

    def work() -> ImportedMaps:
        left_out = import_label_maps(dataset, *uploaded_files(file, listing), precondition)
        services.sweeps.go_on(dataset)
        return ImportedMaps(left_out=left_out)

    return await jobs.run(work, lambda: memory_to_import(dataset))


@api.get("/trials/{trial_id}/pairs/{pair_id}/views/{view}", **PICTURE)
async def get_row_view(
    library: LibraryDep,
    dataset: DatasetDep,
    trial: TrialDep,
    pair: PairDep,
    jobs: JobsDep,
    view: Literal["mean", "false", "outlines"],
) -> Response:
    """A screen-sized picture of the segments that a row has for one photo."""

    def work() -> Response:
        result = segmentation_in(library, dataset, trial, pair)
        return picture(encode_for_screen(render(result, view, screen=True)))

    return await jobs.run(work, memory_to_show(library, trial, pair))


@api.post("/trials/{trial_id}/pairs/{pair_id}/figures")
async def keep_map_figure(
    library: LibraryDep,
    dataset: DatasetDep,
    trial: TrialDep,
    pair: PairDep,
    jobs: JobsDep,
    precondition: IdempotencyDep,
    kind: Annotated[Literal["successful", "unsuccessful"], Body(embed=True)],
) -> KeptFigure:
    """Keep one photo's imported label map for the write-up."""

    def keep() -> str:
        return keep_label_map(library, dataset, trial, pair, kind, precondition)

    return await jobs.edit(
        lambda: KeptFigure.once(library.workspace, precondition, keep),
        memory_to_show(library, trial, pair),
    )


@pages.get("/{trial_id}/{pair_id}")
def label_map(dataset: DatasetDep, trial: TrialDep, pair: PairDep) -> Response:
    if not trial.imported:
        raise NotFoundError("That row was not imported from label maps.")
    return dataset_page("label_map", dataset, trial=trial, pair=pair)
