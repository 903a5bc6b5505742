"""Starting, following and cancelling a dataset's sweep."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from grabcat.evaluation import combinations
from grabcat.evaluation.datasets.stored import example_of
from grabcat.evaluation.manual import chosen_segments
from grabcat.evaluation.overlays import error_overlay
from grabcat.evaluation.results import Results
from grabcat.evaluation.runner import Sweeps
from grabcat.segmentation.settings import Settings
from grabcat.store import trials
from grabcat.store.datasets import Dataset
from grabcat.web.dependencies import Shared
from grabcat.web.evaluate.dependencies import OwnDataset, OwnPair, OwnTrial
from grabcat.web.jobs import Jobs, memory_for
from grabcat.web.responses import PICTURE, picture

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["sweeps"])


class SweepRequest(BaseModel):
    """What to add to the table. With nothing to add, all that is unfinished or failed is run."""

    model_config = ConfigDict(extra="forbid")

    homework: bool = Field(False, description="The homework sweep.")
    values: dict[str, list[Any]] = Field({}, description="Values to combine, by setting.")
    settings: list[dict[str, Any]] = Field(
        [], max_length=combinations.MOST_COMBINATIONS, description="Single combinations."
    )
    clicks: bool = Field(False, description="NoC@90 of smart clicks.")

    def sweep(self) -> list[Settings]:
        return [
            *(combinations.homework_sweep() if self.homework else []),
            *(combinations.every_combination(self.values) if self.values else []),
            *combinations.distinct(self.settings),
        ]


class SweepInfo(BaseModel):
    running: bool
    done: int
    total: int
    seconds_left: float | None
    problem: str | None = Field(description="Why the sweep stopped short, if it did.")

    @classmethod
    def of(cls, results: Results, sweeps: Sweeps) -> "SweepInfo":
        (done, total), each = results.progress, sweeps.seconds_each(results.dataset)
        problem = sweeps.problems.get(results.dataset.id)
        return cls(
            running=results.running and not problem,
            done=done,
            total=total,
            seconds_left=each and each * (total - done),
            problem=problem,
        )


class ResultsInfo(BaseModel):
    combinations: list[dict[str, Any]] = Field(description="As `grabcat evaluate --json` prints.")
    failures: list[tuple[str, str]] = Field(description="Images left out of means, and why.")
    noc_90: float | None


def start_sweep(sweeps: Sweeps, dataset: Dataset, sweep: list[Settings], clicks: bool) -> None:
    def activate() -> None:
        plain = [combinations.without_idle(settings).model_dump() for settings in sweep]
        trials.add_trials(dataset, "auto", plain)
        if clicks:
            trials.add_trials(dataset, "clicks", [{}])
        elif not sweep:
            trials.forget_failures(dataset)
            trials.set_active(dataset, True)

    sweeps.start(dataset, activate)


@router.post("/sweep", status_code=202)
async def post_sweep(
    dataset: OwnDataset, services: Shared, jobs: Jobs, request: SweepRequest
) -> SweepInfo:
    def work() -> SweepInfo:
        start_sweep(services.sweeps, dataset, request.sweep(), request.clicks)
        return get_sweep(dataset, services)

    return await jobs.quick(work)


@router.get("/sweep")
def get_sweep(dataset: OwnDataset, services: Shared) -> SweepInfo:
    return SweepInfo.of(Results(dataset), services.sweeps)


@router.delete("/sweep", status_code=204)
def cancel_sweep(dataset: OwnDataset, services: Shared) -> None:
    """Scores found so far are kept."""
    services.sweeps.cancel(dataset)


@router.get("/results")
async def get_results(dataset: OwnDataset, jobs: Jobs) -> ResultsInfo:
    def work() -> ResultsInfo:
        results = Results(dataset)
        tallies = (tally for row in results.rows for tally in row.seeds)
        return ResultsInfo(
            combinations=[
                one.summary() | {"id": one.id, "by_hand": one.by_hand} for one in tallies
            ],
            failures=results.failures,
            noc_90=results.clicks.mean if results.clicks else None,
        )

    return await jobs.heavy(work, memory=0)


@router.delete("/trials", status_code=204)
def remove_combinations(
    dataset: OwnDataset, id: Annotated[list[str], Query(max_length=trials.MOST_TRIALS)]
) -> None:
    trials.remove_trials(dataset, id)


@router.get("/trials/{trial_id}/pairs/{pair_id}/errors", **PICTURE)
async def get_errors(dataset: OwnDataset, trial: OwnTrial, pair: OwnPair, jobs: Jobs) -> Response:
    """A small picture of the foreground that was missed and the background that was taken."""
    photo, settings = dataset.photo(pair), Settings.parse(trial.saved_settings)

    def work() -> Response:
        segments = chosen_segments(dataset, trial.id, pair)
        return picture(error_overlay(photo, example_of(dataset, pair), settings, segments))

    return await jobs.heavy(work, memory_for(photo, settings, full_size=True))
