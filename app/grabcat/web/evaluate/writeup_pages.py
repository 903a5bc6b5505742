"""The page on which the write-up is written."""

from fastapi import APIRouter, Response

from grabcat.evaluation.writeup.outline import Writeup
from grabcat.web.evaluate.dependencies import OwnDataset
from grabcat.web.evaluate.frame import dataset_page
from grabcat.web.evaluate.writeup_api import MOST_LETTERS
from grabcat.web.jobs import Jobs

router = APIRouter(prefix="/evaluate/{dataset_id}/write-up")


@router.get("")
async def write_up(dataset: OwnDataset, jobs: Jobs) -> Response:
    def work() -> Response:
        return dataset_page("writeup", dataset, writeup=Writeup(dataset), most_letters=MOST_LETTERS)

    return await jobs.heavy(work)


@router.get("/checklist")
async def checklist(dataset: OwnDataset, jobs: Jobs) -> Response:
    return await jobs.heavy(lambda: dataset_page("checklist", dataset, writeup=Writeup(dataset)))
