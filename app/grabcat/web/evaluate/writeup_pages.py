"""The page on which the write-up is written, and the report that it makes."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from grabcat.evaluation.writeup.checklist import checklist, same_settings
from grabcat.evaluation.writeup.outline import Writeup
from grabcat.runtime.errors import InputError
from grabcat.segmentation.settings import Settings
from grabcat.store.figures import Figure
from grabcat.web.evaluate.dependencies import OwnDataset
from grabcat.web.evaluate.frame import dataset_page
from grabcat.web.evaluate.writeup_api import MOST_LETTERS
from grabcat.web.jobs import Jobs
from grabcat.web.templating import page

router = APIRouter(prefix="/evaluate/{dataset_id}/write-up")


@router.get("")
async def write_up(dataset: OwnDataset, jobs: Jobs) -> Response:
    def work() -> Response:
        writeup = Writeup(dataset)
        return dataset_page(
            "writeup",
            dataset,
            writeup=writeup,
            checks=checklist(writeup),
            same_settings=partial(same_settings, writeup.figures),
            studio_url=_studio_url,
            most_letters=MOST_LETTERS,
            **_picture_urls(writeup),
        )

    return await jobs.heavy(work)


@router.get("/checklist")
async def checklist_items(dataset: OwnDataset, jobs: Jobs) -> Response:
    checks = await jobs.heavy(lambda: checklist(Writeup(dataset)))
    return page("evaluate/checklist.html", checks=checks)


@router.get("/report")
async def report(dataset: OwnDataset, jobs: Jobs) -> Response:
    """The report that the exported zip holds, to read and print."""

    def work() -> Response:
        writeup = Writeup(dataset)
        return dataset_page("report_preview", dataset, writeup=writeup, **_picture_urls(writeup))

    return await jobs.heavy(work)


def _picture_urls(writeup: Writeup) -> dict[str, Callable[..., str]]:
    row = writeup.results.typical
    trial = f"/api/datasets/{writeup.dataset.id}/trials/{row and row.first.id}"
    return {
        "figure_url": lambda figure, part: f"/api/figures/{figure.id}/{part}",
        "errors_url": lambda pair: f"{trial}/pairs/{pair.id}/errors",
    }


def _studio_url(figure: Figure) -> str:
    """A segmentation opens with its own settings, unless they need a plugin that has gone."""
    url = f"/studio/{figure.image_id}"
    if figure.kind != "composite":
        with suppress(InputError):
            url += f"?{urlencode(Settings.parse(figure.recipe['settings'][0]).as_text())}"
    return url
