"""Looking at and copying what the teacher shares."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from grabcat.store import sharing
from grabcat.web.dependencies import Own
from grabcat.web.jobs import Jobs, memory_for
from grabcat.web.responses import picture

router = APIRouter(prefix="/shared")


@router.get("/images/{image_id}")
def shared_thumbnail(workspace: Own, image_id: str) -> Response:
    return picture(sharing.viewable_image(workspace, image_id).thumbnail())


@router.post("/images/{image_id}")
async def copy_image(workspace: Own, jobs: Jobs, image_id: str) -> Response:
    photo = (await jobs.quick(lambda: sharing.viewable_image(workspace, image_id))).photo
    memory = memory_for(photo, full_size=True)
    copy = await jobs.edit(lambda: sharing.copy_image(workspace, image_id), memory)
    return RedirectResponse(f"/studio/{copy.id}", 303)


@router.post("/datasets/{dataset_id}")
async def copy_dataset(workspace: Own, jobs: Jobs, dataset_id: str) -> Response:
    copy = await jobs.edit(lambda: sharing.copy_dataset(workspace, dataset_id), memory=0)
    return RedirectResponse(f"/evaluate/{copy.id}", 303)
