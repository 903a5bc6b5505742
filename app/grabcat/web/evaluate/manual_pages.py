"""The pages on which each photo's foreground is chosen by hand."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import RedirectResponse

from grabcat.evaluation.combinations import BASE_PRESET
from grabcat.evaluation.datasets.sources import MOST_FILES
from grabcat.evaluation.manual import (
    chosen_segments,
    first_unscored,
    settings_by_hand,
)
from grabcat.evaluation.results import Results
from grabcat.evaluation.table import caption_of
from grabcat.runtime.errors import NotFoundError
from grabcat.segmentation.settings import PRESETS, Settings
from grabcat.store.trials import add_trials, find_trial
from grabcat.web.api.learned import Status
from grabcat.web.evaluate.dependencies import OwnDataset, OwnTrial
from grabcat.web.evaluate.frame import dataset_page
from grabcat.web.jobs import Jobs

router = APIRouter(prefix="/evaluate/{dataset_id}/manual")


@router.get("")
async def manual_start(dataset: OwnDataset, model: Status, jobs: Jobs) -> Response:
    def work() -> Response:
        others = [name for name in PRESETS if name not in (BASE_PRESET, model.withheld)]
        rows = Results(dataset).rows
        return dataset_page("manual_start", dataset, rows=rows, presets=[BASE_PRESET, *others])

    return await jobs.heavy(work)


@router.post("")
def begin(dataset: OwnDataset, source: Annotated[str, Form()]) -> Response:
    """`source` is a preset's name, or the id of a row whose settings to use."""
    dataset.check_ready()
    fields = {"preset": source} if source in PRESETS else find_trial(dataset, source).saved_settings
    [trial_id] = add_trials(dataset, "manual", [Settings.parse(fields).model_dump()])
    return RedirectResponse(f"/evaluate/{dataset.id}/manual/{trial_id}", 303)


@router.get("/{trial_id}")
async def manual_step(
    dataset: OwnDataset,
    trial: OwnTrial,
    jobs: Jobs,
    image: Annotated[int, Query(ge=0, le=MOST_FILES)] = 0,
) -> Response:
    """`image` counts from 1; without it, the first that is not scored yet."""

    def work() -> Response:
        place = image or first_unscored(dataset, trial) + 1
        if not (pairs := dataset.pairs(place - 1, 1)):
            raise NotFoundError(f"The dataset has only {dataset.count} photos.")
        return dataset_page(
            "manual",
            dataset,
            trial=trial,
            pair=pairs[0],
            place=place,
            caption=caption_of(settings_by_hand(trial)),
            taken=chosen_segments(dataset, trial.id, pairs[0]),
        )

    return await jobs.heavy(work)
