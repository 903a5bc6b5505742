"""What the evaluate routes share: the things that their addresses name, and the page frame."""

from typing import Annotated

from fastapi import Depends, Response

from grabcat.imaging.read import image_suffixes
from grabcat.scoring.datasets import sources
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


def dataset_page(name: str, dataset: Dataset, **context: object) -> Response:
    return page(
        f"evaluate/{name}.html",
        dataset=dataset,
        datasets=list_datasets(dataset.workspace),
        home=f"/evaluate/{dataset.id}",
        api=f"/api/datasets/{dataset.id}",
        limits=_LIMITS | {"suffixes": sorted(image_suffixes())},
        **context,
    )
