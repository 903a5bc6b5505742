"""A dataset's photos and masks, and the way from them to the studio."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from grabcat.evaluation.datasets.masks import ROLES
from grabcat.evaluation.datasets.sources import MOST_FILES
from grabcat.evaluation.datasets.stored import all_datasets
from grabcat.evaluation.datasets.studio import library_copy
from grabcat.segmentation.settings import Settings
from grabcat.store.folder import Workspace
from grabcat.store.trials import find_trial, list_trials
from grabcat.web.api.learned import Status
from grabcat.web.dependencies import Own, Shared
from grabcat.web.evaluate.dependencies import OwnDataset, OwnPair
from grabcat.web.evaluate.frame import dataset_page
from grabcat.web.evaluate.results_pages import ResultsView, results_page
from grabcat.web.jobs import Jobs, memory_for

router = APIRouter(prefix="/evaluate")

_PAGE = 24


@router.get("")
async def evaluate(workspace: Own, services: Shared, model: Status, jobs: Jobs) -> Response:
    """The newest dataset: its results if it has any, and otherwise its pairs."""

    def work() -> Response:
        dataset = all_datasets(workspace)[0]
        if list_trials(dataset):
            return results_page(dataset, services, model, ResultsView())
        return pairs(dataset)

    return await jobs.heavy(work)


@router.get("/photos")
async def newest_photos(workspace: Own, jobs: Jobs) -> Response:
    return await jobs.heavy(lambda: _to_newest(workspace, ""))


@router.get("/write-up")
async def newest_write_up(workspace: Own, jobs: Jobs) -> Response:
    return await jobs.heavy(lambda: _to_newest(workspace, "/write-up"))


@router.get("/{dataset_id}")
def pairs(dataset: OwnDataset, start: Annotated[int, Query(ge=0, le=MOST_FILES)] = 0) -> Response:
    return dataset_page(
        "pairs",
        dataset,
        pairs=dataset.pairs(start, _PAGE),
        start=start,
        step=_PAGE,
        roles=list(ROLES),
        scored=any(trial.done for trial in list_trials(dataset)),
    )


@router.get("/{dataset_id}/studio/{pair_id}")
async def open_in_studio(
    dataset: OwnDataset, pair: OwnPair, jobs: Jobs, trial: str | None = None
) -> Response:
    def address() -> str:
        settings = Settings.parse(find_trial(dataset, trial).saved_settings) if trial else None
        query = urlencode(settings.as_text() if settings else {"mode": "segment"})
        return f"/studio/{library_copy(dataset, pair)}?{query}"

    return RedirectResponse(await jobs.heavy(address, memory_for(dataset.photo(pair))), 303)


def _to_newest(workspace: Workspace, tab: str) -> Response:
    return RedirectResponse(f"/evaluate/{all_datasets(workspace)[0].id}{tab}", 303)
