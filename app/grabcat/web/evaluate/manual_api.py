"""A photo's segments to choose from, and the score of a choice."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from grabcat.evaluation.manual import (
    score_by_hand,
    settings_by_hand,
)
from grabcat.segmentation.pipeline import segment_photo
from grabcat.segmentation.settings import MOST_SEGMENTS
from grabcat.web.api.segmentation import screen_view
from grabcat.web.evaluate.dependencies import OwnDataset, OwnPair, OwnTrial
from grabcat.web.jobs import Jobs, memory_for
from grabcat.web.responses import BYTES, PICTURE, picture, piece_map

router = APIRouter(
    prefix="/datasets/{dataset_id}/trials/{trial_id}/pairs/{pair_id}", tags=["sweeps"]
)


class ManualScore(BaseModel):
    accuracy: float
    best: float = Field(description="The accuracy of the best choice of segments.")


@router.get("/outlines", **PICTURE)
async def get_outlines(dataset: OwnDataset, trial: OwnTrial, pair: OwnPair, jobs: Jobs) -> Response:
    photo, settings = dataset.photo(pair), settings_by_hand(trial)
    memory = memory_for(photo, settings)
    return picture(await jobs.heavy(lambda: screen_view(photo, settings, "outlines"), memory))


@router.get("/segments", **BYTES)
async def get_segments(dataset: OwnDataset, trial: OwnTrial, pair: OwnPair, jobs: Jobs) -> Response:
    """For the page: in the form of a photo's `pieces`, with each segment as one piece."""
    photo, settings = dataset.photo(pair), settings_by_hand(trial)

    def work() -> Response:
        return piece_map(segment_photo(photo, settings).screen_labels, lambda labels: labels)

    return await jobs.heavy(work, memory_for(photo, settings))


@router.put("/choice")
async def choose(
    dataset: OwnDataset,
    trial: OwnTrial,
    pair: OwnPair,
    jobs: Jobs,
    segments: Annotated[list[int], Body(embed=True, max_length=MOST_SEGMENTS)],
) -> ManualScore:
    """Score these segments as the foreground, in a row that is chosen by hand."""
    memory = memory_for(dataset.photo(pair), settings_by_hand(trial), full_size=True)
    accuracy, best = await jobs.edit(lambda: score_by_hand(dataset, trial, pair, segments), memory)
    return ManualScore(accuracy=accuracy, best=best)
