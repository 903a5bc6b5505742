"""The library: the start page."""

import io

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from grabcat.imaging.samples import PHOTOS, find_sample
from grabcat.imaging.write import encode
from grabcat.store.compositions import list_compositions, made_from
from grabcat.store.images import add_image, list_images
from grabcat.store.sharing import offered_datasets, offered_images
from grabcat.web.api.compositions import OwnComposition
from grabcat.web.dependencies import Own, OwnImage, Shared
from grabcat.web.jobs import Jobs
from grabcat.web.templating import page

router = APIRouter()


@router.get("/")
def library(workspace: Own) -> Response:
    photos, backgrounds = list_images(workspace, "photo"), list_images(workspace, "background")
    shelves: dict[str, object] = {"photos": photos, "backgrounds": backgrounds, "samples": PHOTOS}
    shelves |= {"offered": offered_images(workspace), "datasets": offered_datasets(workspace)}
    return page("library/page.html", compositions=list_compositions(workspace), **shelves)


@router.post("/samples/{name}")
async def open_sample(name: str, workspace: Own, jobs: Jobs) -> Response:
    sample = find_sample(name)

    def copy_to_library() -> str:
        file = io.BytesIO(encode(sample.draw(sample.size)).content)
        return add_image(workspace, file, sample.title).id

    return RedirectResponse(f"/studio/{await jobs.quick(copy_to_library)}", 303)


@router.get("/library/{image_id}/delete")
def ask_before_deleting(image: OwnImage) -> Response:
    about = {
        "name": image.name,
        "url": f"/api/images/{image.id}",
        "is_photo": image.role == "photo",
    }
    return page("library/delete.html", compositions=made_from(image), **about)


@router.get("/library/compositions/{composition_id}/delete")
def ask_before_deleting_composition(composition: OwnComposition) -> Response:
    about = {"name": composition.name, "url": f"/api/compositions/{composition.id}"}
    return page("library/delete.html", compositions=[], is_photo=False, **about)


@router.get("/compiling")
async def compiling_notice(services: Shared) -> Response:
    return page("parts/compiling.html") if services.compiling else Response()
