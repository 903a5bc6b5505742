"""How a route gets a dataset in the visitor's workspace, and the things in it."""

from typing import Annotated

from fastapi import Depends

from grabcat.store.datasets import Dataset, Pair, get_dataset
from grabcat.store.figures import Figure, find_figure
from grabcat.store.trials import Trial, find_trial
from grabcat.web.dependencies import Own


def _dataset(workspace: Own, dataset_id: str) -> Dataset:
    return get_dataset(workspace, dataset_id)


OwnDataset = Annotated[Dataset, Depends(_dataset)]


def _pair(dataset: OwnDataset, pair_id: str) -> Pair:
    return dataset.pair(pair_id)


def _trial(dataset: OwnDataset, trial_id: str) -> Trial:
    return find_trial(dataset, trial_id)


def _figure(workspace: Own, figure_id: str) -> Figure:
    return find_figure(workspace, figure_id)


OwnPair = Annotated[Pair, Depends(_pair)]
OwnTrial = Annotated[Trial, Depends(_trial)]
OwnFigure = Annotated[Figure, Depends(_figure)]
