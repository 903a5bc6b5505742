"""Choosing each photo's foreground by hand, and having it scored."""

from typing import Annotated

from fastapi import APIRouter, Body, Form, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from grabcat.experiments.manual import begin_by_hand, check_by_hand, score_by_hand, settings_by_hand
from grabcat.experiments.results import Results
from grabcat.imaging.photo import FULL_SIZE_BYTES
from grabcat.runtime.errors import NotFoundError
from grabcat.scoring.datasets.pair import Pair
from grabcat.scoring.datasets.sources import MOST_FILES
from grabcat.segmentation.methods import MOST_SEGMENTS
from grabcat.segmentation.pipeline import memory_to_segment, segment_photo
from grabcat.segmentation.settings import BASE_PRESET, PRESETS
from grabcat.segmentation.wording import caption_of
from grabcat.store.scores import chosen_segments, first_unscored
from grabcat.studio.exports import screen_view
from grabcat.web.core.dependencies import LibraryDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.model_status import ModelStatusDep
from grabcat.web.core.responses import BYTES, PICTURE, picture, piece_map
from grabcat.web.evaluate.common import DatasetDep, PairDep, TrialDep, dataset_page

api = APIRouter(prefix="/datasets/{dataset_id}/trials/{trial_id}/pairs/{pair_id}", tags=["sweeps"])


class ManualScore(BaseModel):
    accuracy: float
    best: float = Field(description="The accuracy of the best choice of segments.")


@api.get("/outlines", **PICTURE)
async def get_outlines(
    library: LibraryDep, trial: TrialDep, pair: PairDep, jobs: JobsDep
) -> Response:
    photo, settings = library.photo(pair), settings_by_hand(trial)
    memory = memory_to_segment(photo, settings)
    return picture(await jobs.run(lambda: screen_view(photo, settings, "outlines"), memory))


@api.get("/segments", **BYTES)
async def get_segments(
    library: LibraryDep, trial: TrialDep, pair: PairDep, jobs: JobsDep
) -> Response:
    """For the page: the segments in the format of `pieces`, with each segment as one piece."""
    photo, settings = library.photo(pair), settings_by_hand(trial)

    def work() -> Response:
        return piece_map(segment_photo(photo, settings).screen_labels, lambda labels: labels)

    return await jobs.run(work, memory_to_segment(photo, settings))


@api.put("/choice")
async def choose(
    library: LibraryDep,
    dataset: DatasetDep,
    trial: TrialDep,
    pair: PairDep,
    jobs: JobsDep,
    segments: Annotated[list[int], Body(embed=True, max_length=MOST_SEGMENTS)],
) -> ManualScore:
    """Score these segments as the foreground, in a row that is chosen by hand."""
    memory = memory_to_segment(library.photo(pair), settings_by_hand(trial), FULL_SIZE_BYTES)
    accuracy, best = await jobs.edit(
        lambda: score_by_hand(library, dataset, trial, pair, segments), memory
    )
    return ManualScore(accuracy=accuracy, best=best)


pages = APIRouter(prefix="/evaluate/{dataset_id}/manual")


@pages.get("")
async def manual_start(dataset: DatasetDep, model: ModelStatusDep, jobs: JobsDep) -> Response:
    def work() -> Response:
        others = [name for name in PRESETS if name not in (BASE_PRESET, *model.withheld)]
        rows = Results(dataset).rows
        return dataset_page("manual_start", dataset, rows=rows, presets=[BASE_PRESET, *others])

    return await jobs.run(work)


@pages.post("")
def begin(dataset: DatasetDep, source: Annotated[str, Form()]) -> Response:
    if dataset.doubt:  # that page asks the user to check the masks
        return RedirectResponse(f"/evaluate/{dataset.id}/manual", 303)
    trial_id = begin_by_hand(dataset, source)
    return RedirectResponse(f"/evaluate/{dataset.id}/manual/{trial_id}", 303)


@pages.get("/{trial_id}")
async def manual_step(
    library: LibraryDep,
    dataset: DatasetDep,
    trial: TrialDep,
    jobs: JobsDep,
    image: Annotated[int, Query(ge=0, le=MOST_FILES)] = 0,
) -> Response:
    """Show photo number `image`, counting from 1. By default, show the first unscored one."""

    def find() -> tuple[int, Pair]:
        place = image or first_unscored(dataset, trial) + 1
        for pair in dataset.pairs(place - 1, 1):
            return place, pair
        raise NotFoundError(f"The dataset has only {dataset.count} photos.")

    place, pair = await jobs.quick(find)

    def work() -> Response:
        return dataset_page(
            "manual",
            dataset,
            trial=trial,
            pair=pair,
            place=place,
            caption=caption_of(settings_by_hand(trial)),
            problem=check_by_hand(library, dataset, trial, pair),
            taken=chosen_segments(dataset, trial.id, pair),
        )

    return await jobs.run(work, FULL_SIZE_BYTES * pair.size.pixels)
