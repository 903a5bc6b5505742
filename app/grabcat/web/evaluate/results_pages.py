"""The results of a dataset's sweeps."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from grabcat.evaluation.combinations import homework_sweep, in_effect
from grabcat.evaluation.datasets.sources import MOST_FILES
from grabcat.evaluation.plots import Measure, effect_plots, trade_off_plot
from grabcat.evaluation.results import Results
from grabcat.evaluation.table import MEASURES, PARAMETERS, Row, Tally, rows_of
from grabcat.learned.download import ModelStatus
from grabcat.runtime.errors import GrabCatError
from grabcat.store.datasets import Dataset
from grabcat.web.api.learned import Status
from grabcat.web.dependencies import Shared
from grabcat.web.evaluate.dependencies import OwnDataset
from grabcat.web.evaluate.frame import dataset_page
from grabcat.web.evaluate.sweep_api import SweepInfo, start_sweep
from grabcat.web.evaluate.sweep_form import SweepForm, tick_lines
from grabcat.web.jobs import Jobs
from grabcat.web.services import Services

router = APIRouter(prefix="/evaluate/{dataset_id}")

_HARDEST = 6
_HEAT_ROWS = 30


class ResultsView(BaseModel):
    """How the results are being looked at."""

    sort: int = Field(0, ge=0, le=len(PARAMETERS) + len(MEASURES))  # a column; 0 is the number
    descending: bool = False
    measure: Measure = "accuracy"
    row: int = Field(0, ge=0)  # whose hardest images are shown; 0 is the most accurate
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
    shown = next((row for row in results.rows if row.number == view.row), results.best)
    return dataset_page(
        "results",
        dataset,
        results=results,
        sweep=SweepInfo.of(results, services.sweeps),
        homework_left=_homework_left(results),
        view=view,
        tick_lines=tick_lines(model.withheld),
        plots=[*effect_plots(rows, view.measure), trade_off_plot(rows)] if rows else [],
        shown=shown,
        hardest=results.hardest([shown], _HARDEST, view.hardest) if shown else [],
        heat=results.hardest(rows, _HEAT_ROWS, view.heat),
        steps={"hardest": _HARDEST, "heat": _HEAT_ROWS},
    )


@router.get("/results")
async def results(
    dataset: OwnDataset,
    services: Shared,
    model: Status,
    jobs: Jobs,
    view: Annotated[ResultsView, Query()],
) -> Response:
    return await jobs.heavy(lambda: results_page(dataset, services, model, view))


@router.post("/sweep")
async def run_ticked(
    dataset: OwnDataset, services: Shared, jobs: Jobs, form: Annotated[SweepForm, Form()]
) -> Response:
    await jobs.quick(lambda: start_sweep(services.sweeps, dataset, form.sweep(), clicks=False))
    return Response(status_code=202)


@router.get("/sweep")
async def count_ticked(
    dataset: OwnDataset, jobs: Jobs, form: Annotated[SweepForm, Query()]
) -> Response:
    def describe() -> str:
        try:
            sweep = form.sweep()
        except GrabCatError as error:
            return str(error)
        rows = len(rows_of(map(Tally, sweep)))
        return f"{rows} row{'s' * (rows != 1)}, {len(sweep) * dataset.count:,} segmentations"

    return PlainTextResponse(await jobs.quick(describe))


def _homework_left(results: Results) -> int:
    """How many of the homework sweep's rows the table lacks."""
    have = {in_effect(row.first.settings, "seed") for row in results.rows if not row.first.by_hand}
    return len({in_effect(settings, "seed") for settings in homework_sweep()} - have)
