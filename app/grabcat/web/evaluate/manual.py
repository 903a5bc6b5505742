"""Choosing each image's foreground by hand, and being scored."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Body, Form, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from grabcat.evaluation.combinations import BASE_PRESET
from grabcat.evaluation.datasets.sources import MOST_FILES
from grabcat.evaluation.manual import chosen_segments, first_unscored, score_by_hand
from grabcat.evaluation.results import Results
from grabcat.evaluation.table import caption_of
from grabcat.runtime.errors import NotFoundError
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import MOST_SEGMENTS, PRESETS, Settings
from grabcat.store.trials import Trial, add_trials, find_trial
from grabcat.web.api.segmentation import screen_view
from grabcat.web.evaluate.dependencies import OwnDataset, OwnPair, OwnTrial
from grabcat.web.evaluate.frame import dataset_page
from grabcat.web.jobs import Jobs, memory_for
from grabcat.web.responses import BYTES, PICTURE, int32s, picture, run_starts

pages = APIRouter(prefix="/evaluate/{dataset_id}/manual")
api = APIRouter(prefix="/datasets/{dataset_id}/trials/{trial_id}/pairs/{pair_id}", tags=["sweeps"])


class ManualScore(BaseModel):
    accuracy: float
    best: float = Field(description="The accuracy of the best choice of segments.")


@pages.get("")
async def manual_start(dataset: OwnDataset, jobs: Jobs) -> Response:
    def work() -> Response:
        rows, presets = Results(dataset).rows, sorted(PRESETS, key=BASE_PRESET.__ne__)
        return dataset_page("manual_start", dataset, rows=rows, presets=presets)

    return await jobs.heavy(work)


@pages.post("")
def begin(dataset: OwnDataset, source: Annotated[str, Form()]) -> Response:
    """`source` is a preset's name, or the id of a row whose settings to use."""
    dataset.check_ready()
    fields = {"preset": source} if source in PRESETS else find_trial(dataset, source).saved_settings
    [trial_id] = add_trials(dataset, "manual", [Settings.parse(fields).model_dump()])
    return RedirectResponse(f"/evaluate/{dataset.id}/manual/{trial_id}", 303)


@pages.get("/{trial_id}")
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
            caption=caption_of(_settings(trial)),
            taken=chosen_segments(dataset, trial, pairs[0]) or [],
        )

    return await jobs.heavy(work)


@api.get("/outlines", **PICTURE)
async def get_outlines(dataset: OwnDataset, trial: OwnTrial, pair: OwnPair, jobs: Jobs) -> Response:
    photo, settings = dataset.photo(pair), _settings(trial)
    memory = memory_for(photo, settings)
    return picture(await jobs.heavy(lambda: screen_view(photo, settings, "outlines"), memory))


@api.get("/segments", **BYTES)
async def get_segments(dataset: OwnDataset, trial: OwnTrial, pair: OwnPair, jobs: Jobs) -> Response:
    """For the page: in the form of a photo's `pieces`, with each segment as one piece."""
    photo, settings = dataset.photo(pair), _settings(trial)

    def work() -> Response:
        screen = segment_photo(photo, settings).screen_labels
        starts = run_starts(screen)
        labels, lengths = screen.take(starts), np.diff(starts, append=screen.size)
        return int32s([*photo.screen_size, len(starts)], lengths, labels, labels)

    return await jobs.heavy(work, memory_for(photo, settings))


@api.put("/choice")
async def choose(
    dataset: OwnDataset,
    trial: OwnTrial,
    pair: OwnPair,
    jobs: Jobs,
    segments: Annotated[list[int], Body(embed=True, max_length=MOST_SEGMENTS)],
) -> ManualScore:
    """Score these segments as the foreground, in a row that is chosen by hand."""
    memory = memory_for(dataset.photo(pair), _settings(trial), full_size=True)
    accuracy, best = await jobs.edit(lambda: score_by_hand(dataset, trial, pair, segments), memory)
    return ManualScore(accuracy=accuracy, best=best)


def _settings(trial: Trial) -> Settings:
    if trial.kind != "manual":
        raise NotFoundError("That row's segments are not chosen by hand.")
    return Settings.parse(trial.saved_settings)
