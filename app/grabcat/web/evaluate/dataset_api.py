"""Importing, checking and deleting datasets."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response, UploadFile
from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, ValidationError

from grabcat.evaluation.datasets import sources
from grabcat.evaluation.datasets.masks import Meaning
from grabcat.evaluation.datasets.stored import all_datasets, example_of, import_dataset
from grabcat.evaluation.datasets.studio import replace_mask, save_as_truth
from grabcat.evaluation.datasets.survey import SURVEY_MEMORY
from grabcat.evaluation.overlays import truth_overlay
from grabcat.runtime.errors import InputError
from grabcat.store.datasets import Dataset
from grabcat.web.dependencies import Own, OwnImage, Shared
from grabcat.web.evaluate.dependencies import OwnDataset, OwnPair
from grabcat.web.evaluate.import_progress import share_imported, watched
from grabcat.web.jobs import Jobs, memory_for
from grabcat.web.limits import MOST_DATASET_BYTES
from grabcat.web.responses import PICTURE, picture

router = APIRouter(tags=["datasets"])

_LISTING = TypeAdapter(list[tuple[str, NonNegativeInt]])


class DatasetInfo(BaseModel):
    id: str
    name: str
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


@router.post("/datasets", max_body_size=MOST_DATASET_BYTES)
async def upload_dataset(
    workspace: Own, jobs: Jobs, file: UploadFile, listing: UploadFile | None = None
) -> DatasetInfo:
    """`file` is a zip; or a folder's files end to end, if `listing` is JSON of [path, size]s."""

    def work() -> DatasetInfo:
        if listing is None:
            files = sources.zip_files(file.file)
        else:
            files = sources.joined_files(file.file, _read_listing(listing))
        name = (file.filename or "").removesuffix(".zip")
        with watched(workspace) as progress:
            return DatasetInfo.of(import_dataset(workspace, name, files, progress=progress))

    return await jobs.heavy(work, SURVEY_MEMORY)


@router.get("/import-progress")
def get_import_progress(workspace: Own) -> float | None:
    """The share done of the dataset that is being imported, or null if none is."""
    return share_imported(workspace)


@router.get("/datasets")
async def get_datasets(workspace: Own, jobs: Jobs) -> list[DatasetInfo]:
    return await jobs.quick(lambda: list(map(DatasetInfo.of, all_datasets(workspace))))


@router.get("/datasets/{dataset_id}")
def get_dataset(dataset: OwnDataset) -> DatasetInfo:
    return DatasetInfo.of(dataset)


@router.delete("/datasets/{dataset_id}", status_code=204)
async def delete_dataset(dataset: OwnDataset, services: Shared, jobs: Jobs) -> None:
    def work() -> None:
        services.sweeps.cancel(dataset)
        dataset.delete()

    await jobs.edit(work, memory=0)


@router.put("/datasets/{dataset_id}/meaning", status_code=204)
def set_meaning(dataset: OwnDataset, meaning: Annotated[Meaning, Body()]) -> None:
    """Confirm or change what the masks' values mean. A change drops the dataset's scores."""
    if meaning.keys() != dataset.meaning.keys():
        raise InputError(f"Give a role for each of these values: {', '.join(dataset.meaning)}.")
    if "foreground" not in meaning.values():
        raise InputError("At least one value must be the foreground.")
    dataset.save_meaning({value: meaning[value] for value in dataset.meaning})


@router.get("/datasets/{dataset_id}/pairs")
def get_pairs(
    dataset: OwnDataset, start: Annotated[int, Query(ge=0, le=sources.MOST_FILES)] = 0
) -> list[PairInfo]:
    """Up to 1,000, from `start`."""
    pairs = dataset.pairs(start, 1000)
    return [PairInfo(id=pair.id, name=pair.name, **pair.size._asdict()) for pair in pairs]


@router.delete("/datasets/{dataset_id}/pairs/{pair_id}", status_code=204)
def remove_pair(dataset: OwnDataset, pair: OwnPair) -> None:
    if dataset.count == 1:
        raise InputError("This is the dataset's only photo. Delete the dataset instead.")
    dataset.remove_pair(pair)


@router.get("/datasets/{dataset_id}/pairs/{pair_id}/truth", **PICTURE)
async def get_truth(dataset: OwnDataset, pair: OwnPair, jobs: Jobs) -> Response:
    """A small picture of the photo with its mask over it."""
    photo, example = dataset.photo(pair), example_of(dataset, pair)
    memory = memory_for(photo, full_size=True)
    return picture(await jobs.heavy(lambda: truth_overlay(photo, example), memory))


@router.delete("/datasets/{dataset_id}/pairs/{pair_id}/truth", status_code=204)
def restore_truth(dataset: OwnDataset, pair: OwnPair) -> None:
    """Return from a mask made in the studio to the pair's first one."""
    replace_mask(dataset, pair, None)


@router.post("/images/{image_id}/truth")
async def save_truth(image: OwnImage, jobs: Jobs) -> DatasetInfo:
    """Keep the photo's selection as its ground truth. Answers with the dataset that has it."""
    return await jobs.edit(lambda: DatasetInfo.of(save_as_truth(image)), 4 * image.size.pixels)


def _read_listing(listing: UploadFile) -> list[tuple[str, int]]:
    try:
        return _LISTING.validate_json(listing.file.read(sources.MOST_LISTING_BYTES))
    except ValidationError:
        raise InputError("The listing must be JSON: a [path, size] for each file.") from None
