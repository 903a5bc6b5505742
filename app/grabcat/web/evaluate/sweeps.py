"""Starting, following and cancelling a dataset's sweep, and showing its results."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, ConfigDict, Field

from grabcat.experiments.label_maps import memory_to_show, segmentation_in
from grabcat.experiments.results import Results
from grabcat.experiments.sweeps import Sweeps
from grabcat.models.download import ModelStatus
from grabcat.runtime.errors import GrabCatError
from grabcat.scoring import combinations
from grabcat.scoring.datasets.sources import MOST_FILES
from grabcat.scoring.overlays import error_overlay
from grabcat.scoring.plots import Measure, effect_plots, trade_off_plots
from grabcat.scoring.table import MEASURES, PARAMETERS, Row, Tally, rows_of
from grabcat.segmentation.settings import Settings
from grabcat.store import trials
from grabcat.store.datasets import Dataset
from grabcat.store.scores import chosen_segments
from grabcat.web.core.dependencies import LibraryDep, ServicesDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.model_status import ModelStatusDep
from grabcat.web.core.responses import PICTURE, picture
from grabcat.web.core.services import Services
from grabcat.web.evaluate.common import DatasetDep, PairDep, TrialDep, dataset_page
from grabcat.web.evaluate.sweep_form import SweepForm, tick_lines

api = APIRouter(prefix="/datasets/{dataset_id}", tags=["sweeps"])


class SweepRequest(BaseModel):
    """What to add to the table. An empty request reruns unfinished, failed and outdated rows."""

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


@api.post("/sweep", status_code=202)
async def post_sweep(
    dataset: DatasetDep, services: ServicesDep, jobs: JobsDep, request: SweepRequest
) -> SweepInfo:
    def work() -> SweepInfo:
        services.sweeps.start(dataset, request.sweep(), request.clicks)
        return get_sweep(dataset, services)

    return await jobs.quick(work)


@api.get("/sweep")
def get_sweep(dataset: DatasetDep, services: ServicesDep) -> SweepInfo:
    return SweepInfo.of(Results(dataset), services.sweeps)


@api.delete("/sweep", status_code=204)
def cancel_sweep(dataset: DatasetDep, services: ServicesDep) -> None:
    """Scores found so far are kept."""
    services.sweeps.cancel(dataset)


@api.get("/results")
async def get_results(dataset: DatasetDep, jobs: JobsDep) -> ResultsInfo:
    def work() -> ResultsInfo:
        results = Results(dataset)
        tallies = (tally for row in results.rows for tally in row.seeds)
        return ResultsInfo(
            combinations=[
                one.summary() | {"id": one.id, "by_hand": one.by_hand, "outdated": one.outdated}
                for one in tallies
            ],
            failures=results.failures,
            noc_90=results.clicks.mean if results.clicks else None,
        )

    return await jobs.run(work)


@api.delete("/trials", status_code=204)
def remove_combinations(
    dataset: DatasetDep, id: Annotated[list[str], Query(max_length=trials.MOST_TRIALS)]
) -> None:
    trials.remove_trials(dataset, id)


@api.get("/trials/{trial_id}/pairs/{pair_id}/errors", **PICTURE)
async def get_errors(
    library: LibraryDep, dataset: DatasetDep, trial: TrialDep, pair: PairDep, jobs: JobsDep
) -> Response:
    """A small picture of the foreground that was missed and the background that was taken."""

    def work() -> Response:
        segments = chosen_segments(dataset, trial.id, pair)
        return picture(
            error_overlay(segmentation_in(library, dataset, trial, pair), pair, segments)
        )

    return await jobs.run(work, memory_to_show(library, trial, pair))


pages = APIRouter(prefix="/evaluate/{dataset_id}")

_HARDEST = 6
_HEAT_ROWS = 30


class ResultsView(BaseModel):
    """The results page's query: its sort order, plotted measure and paging."""

    sort: int = Field(0, ge=0, le=len(PARAMETERS) + len(MEASURES))  # a column; 0 is the number
    descending: bool = False
    measure: Measure = "accuracy"
    row: int = Field(0, ge=0)  # the row whose hardest images are shown; 0 is the best
    hardest: int = Field(0, ge=0, le=MOST_FILES)  # where that list starts
    heat: int = Field(0, ge=0, le=MOST_FILES)

    def query(self, **changes: Any) -> str:
        return urlencode(self.model_copy(update=changes).model_dump(exclude_defaults=True))

    def in_order(self, rows: list[Row]) -> list[Row]:
        def key(row: Row) -> Any:
            return [row.number, *map(row.rank, range(len(PARAMETERS))), *row.measures][self.sort]

        valued = sorted((r for r in rows if key(r) is not None), key=key, reverse=self.descending)
        return valued + [row for row in rows if key(row) is None]


def results_page(
    dataset: Dataset, services: Services, model: ModelStatus, view: ResultsView
) -> Response:
    results = Results(dataset)
    rows = results.comparable_rows
    shown = next(
        (row for row in results.rows if row.number == view.row and not row.outdated), results.best
    )
    return dataset_page(
        "results",
        dataset,
        results=results,
        sweep=SweepInfo.of(results, services.sweeps),
        homework_left=results.homework_left,
        view=view,
        tick_lines=tick_lines(model.withheld),
        plots=effect_plots(rows, view.measure) + trade_off_plots(rows),
        shown=shown,
        hardest=results.hardest([shown], _HARDEST, view.hardest) if shown else [],
        heat=results.hardest(rows, _HEAT_ROWS, view.heat),
        steps={"hardest": _HARDEST, "heat": _HEAT_ROWS},
    )


@pages.get("/results")
async def results(
    dataset: DatasetDep,
    services: ServicesDep,
    model: ModelStatusDep,
    jobs: JobsDep,
    view: Annotated[ResultsView, Query()],
) -> Response:
    return await jobs.run(lambda: results_page(dataset, services, model, view))


@pages.post("/sweep")
async def run_ticked(
    dataset: DatasetDep, services: ServicesDep, jobs: JobsDep, form: Annotated[SweepForm, Form()]
) -> Response:
    await jobs.quick(lambda: services.sweeps.start(dataset, form.sweep()))
    return Response(status_code=202)


@pages.get("/sweep")
async def count_ticked(
    dataset: DatasetDep, jobs: JobsDep, form: Annotated[SweepForm, Query()]
) -> Response:
    def describe() -> str:
        try:
            sweep = form.sweep()
        except GrabCatError as error:
            return str(error)
        rows = len(rows_of(map(Tally, sweep)))
        return f"{rows} row{'s' * (rows != 1)}, {len(sweep) * dataset.count:,} segmentations"

    return PlainTextResponse(await jobs.quick(describe))
