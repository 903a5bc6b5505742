"""The library: the start page."""

import io

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from PIL import Image

from grabcat.imaging.samples import PHOTOS, find_sample
from grabcat.imaging.write import encode
from grabcat.store.images import add_image, list_images
from grabcat.web.dependencies import Own, OwnImage, Shared
from grabcat.web.jobs import Jobs
from grabcat.web.templating import page

router = APIRouter()


@router.get("/")
def library(workspace: Own) -> Response:
    photos, backgrounds = list_images(workspace, "photo"), list_images(workspace, "background")
    return page("library/page.html", photos=photos, backgrounds=backgrounds, samples=PHOTOS)


@router.post("/samples/{name}")
async def open_sample(name: str, workspace: Own, jobs: Jobs) -> Response:
    sample = find_sample(name)

    def copy_to_library() -> str:
        file = io.BytesIO(encode(Image.fromarray(sample.draw(sample.size))).content)
        return add_image(workspace, file, sample.title).id

    return RedirectResponse(f"/studio/{await jobs.quick(copy_to_library)}", 303)


@router.delete("/library/{image_id}")
def delete_from_library(image: OwnImage) -> Response:
    image.delete()
    return library(image.workspace)


@router.get("/compiling")
async def compiling_notice(services: Shared) -> Response:
    return page("parts/compiling.html") if services.compiling else Response()
