"""Importing, checking and deleting datasets."""

from functools import partial
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Body, Query, Response, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from grabcat.experiments.datasets import (
    all_datasets,
    confirm_meaning,
    import_dataset,
    library_copy,
    replace_truth,
    save_as_truth,
)
from grabcat.imaging.photo import FULL_SIZE_BYTES
from grabcat.runtime.errors import InputError
from grabcat.scoring.datasets.masks import PIXEL_CLASSES, Meaning
from grabcat.scoring.datasets.sources import MOST_FILES
from grabcat.scoring.datasets.survey import SURVEY_MEMORY
from grabcat.scoring.overlays import truth_overlay
from grabcat.segmentation.settings import Settings
from grabcat.store.datasets import Dataset, get_dataset, linked_pair
from grabcat.store.images import get_image
from grabcat.store.trials import find_trial, list_trials
from grabcat.studio.library import Library
from grabcat.web.core.dependencies import (
    IdempotencyDep,
    ImageDep,
    LibraryDep,
    PreconditionDep,
    ServicesDep,
    WorkspaceDep,
)
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.model_status import ModelStatusDep
from grabcat.web.core.responses import PICTURE, picture
from grabcat.web.evaluate.common import DatasetDep, PairDep, dataset_page, uploaded_files
from grabcat.web.evaluate.sweeps import ResultsView, results_page
from grabcat.writeup.numbering import writeup_dataset

api = APIRouter(tags=["datasets"])


class DatasetInfo(BaseModel):
    id: str
    name: str
    revision: int = Field(description="The revision of `meaning`.")
    images: int
    meaning: Meaning = Field(description="The role of each value found in the masks.")
    doubt: str = Field(description="If not empty, why the meaning must be confirmed first.")
    backgrounds: int
    left_out: dict[str, str] = Field(description="Why each of these files is not used.")

    @classmethod
    def of(cls, dataset: Dataset) -> "DatasetInfo":
        return cls.model_validate(
            vars(dataset) | {"images": dataset.count, "left_out": dataset.left_out()}
        )


class PairInfo(BaseModel):
    id: str
    name: str
    width: int
    height: int


@api.post("/datasets")
async def upload_dataset(
    library: LibraryDep,
    services: ServicesDep,
    jobs: JobsDep,
    precondition: IdempotencyDep,
    file: UploadFile,
    listing: UploadFile | None = None,
) -> DatasetInfo:
    """Import a dataset from the zip `file`.

    For a folder, send its files joined together as `file`, and a JSON list of [path, size] as
    `listing`.
    """

    workspace = library.workspace

    def note_progress(share: float) -> None:
        services.import_progress[workspace.id] = share

    def add() -> Dataset:
        name, files = uploaded_files(file, listing)
        try:
            return import_dataset(library, name, files, "imported", note_progress, precondition)
        finally:
            services.import_progress.pop(workspace.id, None)

    def work() -> DatasetInfo:
        return DatasetInfo.of(
            precondition.once(workspace.database, add, partial(get_dataset, workspace))
        )

    return await jobs.run(work, SURVEY_MEMORY)


@api.get("/import-progress")
def get_import_progress(workspace: WorkspaceDep, services: ServicesDep) -> float | None:
    """The fraction of the current import that is done, or null if none is running."""
    return services.import_progress.get(workspace.id)


@api.get("/datasets")
async def get_datasets(library: LibraryDep, jobs: JobsDep) -> list[DatasetInfo]:
    return await jobs.quick(lambda: list(map(DatasetInfo.of, all_datasets(library))))


@api.get("/datasets/{dataset_id}")
def read_dataset(dataset: DatasetDep) -> DatasetInfo:
    return DatasetInfo.of(dataset)


@api.delete("/datasets/{dataset_id}", status_code=204)
async def delete_dataset(dataset: DatasetDep, services: ServicesDep, jobs: JobsDep) -> None:
    def work() -> None:
        services.sweeps.cancel(dataset)
        dataset.delete()

    await jobs.edit(work)


@api.put("/datasets/{dataset_id}/meaning", status_code=204)
def set_meaning(
    dataset: DatasetDep, precondition: PreconditionDep, meaning: Annotated[Meaning, Body()]
) -> None:
    """Confirm or change what the masks' values mean. A change drops the dataset's scores."""
    confirm_meaning(dataset, meaning, precondition)


@api.get("/datasets/{dataset_id}/pairs")
def get_pairs(
    dataset: DatasetDep, start: Annotated[int, Query(ge=0, le=MOST_FILES)] = 0
) -> list[PairInfo]:
    """List up to 1,000 pairs, beginning at `start`."""
    pairs = dataset.pairs(start, 1000)
    return [PairInfo(id=pair.id, name=pair.name, **pair.size._asdict()) for pair in pairs]


@api.delete("/datasets/{dataset_id}/pairs/{pair_id}", status_code=204)
def remove_pair(dataset: DatasetDep, pair: PairDep) -> None:
    if dataset.count == 1:
        raise InputError("This is the dataset's only photo. Delete the dataset instead.")
    dataset.remove_pair(pair)


@api.get("/datasets/{dataset_id}/pairs/{pair_id}/truth", **PICTURE)
async def get_truth(library: LibraryDep, pair: PairDep, jobs: JobsDep) -> Response:
    """A small picture of the photo with its mask over it."""
    photo = library.photo(pair)
    return picture(
        await jobs.run(lambda: truth_overlay(photo, pair), photo.memory(FULL_SIZE_BYTES))
    )


@api.delete("/datasets/{dataset_id}/pairs/{pair_id}/truth", status_code=204)
async def restore_truth(
    library: LibraryDep, dataset: DatasetDep, pair: PairDep, services: ServicesDep, jobs: JobsDep
) -> None:
    """Discard a mask made in the studio, and restore the pair's original mask."""
    memory = FULL_SIZE_BYTES * pair.size.pixels
    await jobs.edit(lambda: replace_truth(library, dataset, pair, None), memory)
    services.sweeps.go_on(dataset)


@api.post("/images/{image_id}/truth")
async def save_truth(
    library: LibraryDep,
    image: ImageDep,
    services: ServicesDep,
    jobs: JobsDep,
    precondition: PreconditionDep,
) -> DatasetInfo:
    """Keep the photo's selection as its ground truth. Answers with the dataset that has it."""
    dataset = await jobs.edit(
        lambda: save_as_truth(library, image, precondition), FULL_SIZE_BYTES * image.size.pixels
    )
    services.sweeps.go_on(dataset)
    return await jobs.quick(lambda: DatasetInfo.of(dataset))


pages = APIRouter(prefix="/evaluate")

_PAGE = 24


@pages.get("")
async def evaluate(
    library: LibraryDep, services: ServicesDep, model: ModelStatusDep, jobs: JobsDep
) -> Response:
    """Show the newest dataset's results if it has any, and otherwise its photos."""

    def work() -> Response:
        dataset = all_datasets(library)[0]
        if list_trials(dataset):
            return results_page(dataset, services, model, ResultsView())
        return pairs(dataset)

    return await jobs.run(work)


@pages.get("/photos")
async def current_photos(library: LibraryDep, jobs: JobsDep, image: str = "") -> Response:
    return await jobs.run(lambda: _to_current(library, image, ""))


@pages.get("/write-up")
async def current_write_up(library: LibraryDep, jobs: JobsDep, image: str = "") -> Response:
    return await jobs.run(lambda: _to_current(library, image, "/write-up"))


@pages.get("/{dataset_id}")
def pairs(dataset: DatasetDep, start: Annotated[int, Query(ge=0, le=MOST_FILES)] = 0) -> Response:
    return dataset_page(
        "pairs",
        dataset,
        pairs=dataset.pairs(start, _PAGE),
        start=start,
        step=_PAGE,
        roles=list(PIXEL_CLASSES),
        scored=any(trial.done for trial in list_trials(dataset)),
    )


@pages.get("/{dataset_id}/studio/{pair_id}")
async def open_in_studio(
    library: LibraryDep, dataset: DatasetDep, pair: PairDep, jobs: JobsDep, trial: str | None = None
) -> Response:
    def address() -> str:
        if trial and find_trial(dataset, trial).imported:
            return f"/evaluate/{dataset.id}/label-maps/{trial}/{pair.id}"
        settings = Settings.parse(find_trial(dataset, trial).saved_settings) if trial else None
        query = urlencode(settings.as_text() if settings else {"mode": "segment"})
        return f"/studio/{library_copy(library, dataset, pair)}?{query}"

    return RedirectResponse(await jobs.run(address, library.photo(pair).memory()), 303)


def _to_current(library: Library, image_id: str, tab: str) -> Response:
    """Redirect to a tab of the dataset that the student is working on, given the open photo."""
    newest, workspace = all_datasets(library)[0], library.workspace
    linked = linked_pair(get_image(workspace, image_id)) if image_id else None
    of_photo = linked[0] if linked else None
    dataset = (None if tab else of_photo) or writeup_dataset(workspace, of_photo) or newest
    return RedirectResponse(f"/evaluate/{dataset.id}{tab}", 303)
