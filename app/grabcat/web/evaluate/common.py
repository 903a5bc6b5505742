"""What the evaluate routes share: path dependencies, uploads and the page frame."""

from typing import Annotated

from fastapi import Depends, Response, UploadFile
from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from grabcat.imaging.read import image_suffixes
from grabcat.runtime.errors import InputError
from grabcat.scoring.datasets import label_files, sources
from grabcat.scoring.datasets.pair import Pair
from grabcat.store.datasets import Dataset, get_dataset, list_datasets
from grabcat.store.figures import Figure, find_figure
from grabcat.store.trials import Trial, find_trial
from grabcat.web.core.dependencies import WorkspaceDep
from grabcat.web.core.templating import page


def _dataset(workspace: WorkspaceDep, dataset_id: str) -> Dataset:
    return get_dataset(workspace, dataset_id)


DatasetDep = Annotated[Dataset, Depends(_dataset)]


def _pair(dataset: DatasetDep, pair_id: str) -> Pair:
    return dataset.pair(pair_id)


def _trial(dataset: DatasetDep, trial_id: str) -> Trial:
    return find_trial(dataset, trial_id)


def _figure(workspace: WorkspaceDep, figure_id: str) -> Figure:
    return find_figure(workspace, figure_id)


PairDep = Annotated[Pair, Depends(_pair)]
TrialDep = Annotated[Trial, Depends(_trial)]
FigureDep = Annotated[Figure, Depends(_figure)]


_LIMITS = {
    "mostBytes": sources.MOST_ZIP_BYTES,
    "mostFiles": sources.MOST_FILES,
    "tooLarge": sources.TOO_LARGE,
    "tooMany": sources.TOO_MANY,
}


_LISTING = TypeAdapter(list[tuple[str, NonNegativeInt]])


def uploaded_files(file: UploadFile, listing: UploadFile | None) -> tuple[str, sources.Files]:
    """The name and files of an uploaded zip. With `listing`, `file` is a folder's files joined."""
    name = (file.filename or "").removesuffix(".zip")
    if listing is None:
        return name, sources.zip_files(file.file)
    try:
        entries = _LISTING.validate_json(listing.file.read(sources.MOST_LISTING_BYTES))
    except ValidationError:
        raise InputError("The listing must be JSON: a [path, size] for each file.") from None
    return name, sources.joined_files(file.file, entries)


def dataset_page(name: str, dataset: Dataset, **context: object) -> Response:
    return page(
        f"evaluate/{name}.html",
        dataset=dataset,
        datasets=list_datasets(dataset.workspace),
        home=f"/evaluate/{dataset.id}",
        api=f"/api/datasets/{dataset.id}",
        limits=_LIMITS
        | {"suffixes": sorted(image_suffixes()), "mapSuffixes": label_files.SUFFIXES},
        **context,
    )
