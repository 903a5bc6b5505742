"""Looking at and copying what the teacher shares."""

from functools import partial

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from grabcat.experiments.datasets import copy_shared_dataset
from grabcat.imaging.photo import DECODING_BYTES
from grabcat.scoring.datasets.survey import SURVEY_MEMORY
from grabcat.store import sharing
from grabcat.web.core.dependencies import LibraryDep, WorkspaceDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import picture
from grabcat.web.library.views import open_copy

router = APIRouter(prefix="/shared")


@router.get("/images/{image_id}")
def shared_thumbnail(workspace: WorkspaceDep, image_id: str) -> Response:
    return picture(sharing.viewable_image(workspace, image_id).thumbnail())


@router.post("/images/{image_id}")
async def copy_image(library: LibraryDep, jobs: JobsDep, image_id: str) -> Response:
    def memory() -> int:
        return DECODING_BYTES * sharing.viewable_image(library.workspace, image_id).size.pixels

    copy = partial(library.copy_shared, image_id)
    return await jobs.edit(lambda: open_copy(library.workspace, image_id, copy), memory)


@router.post("/datasets/{dataset_id}")
async def copy_dataset(library: LibraryDep, jobs: JobsDep, dataset_id: str) -> Response:
    copy = await jobs.edit(lambda: copy_shared_dataset(library, dataset_id), SURVEY_MEMORY)
    return RedirectResponse(f"/evaluate/{copy.id}", 303)
