"""The start page, and the picker that offers the library's backgrounds."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from grabcat.compose.background import Background
from grabcat.samples.catalogue import BACKGROUNDS, PHOTOS, find_sample
from grabcat.store.compositions import list_compositions, made_from
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, find_image_copy, list_images, photos_on
from grabcat.store.selections import has_begun
from grabcat.store.sharing import offered_datasets, offered_images
from grabcat.web.core.dependencies import (
    CompositionDep,
    ImageDep,
    LibraryDep,
    ServicesDep,
    WorkspaceDep,
)
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.model_status import ModelStatusDep
from grabcat.web.core.templating import page

pages = APIRouter()


@pages.get("/")
def start_page(workspace: WorkspaceDep, model: ModelStatusDep) -> Response:
    photos, backgrounds = list_images(workspace, "photo"), list_images(workspace, "background")
    shelves: dict[str, object] = {"photos": photos, "backgrounds": backgrounds, "samples": PHOTOS}
    shelves |= {"offered": offered_images(workspace), "datasets": offered_datasets(workspace)}
    shelves |= {"addresses": {photo.id: reopening_address(photo) for photo in photos}}
    return page(
        "library/page.html", model=model, compositions=list_compositions(workspace), **shelves
    )


def reopening_address(image: StoredImage) -> str:
    """Cut out would guess a subject, and looking at a photo again should change nothing."""
    return f"/studio/{image.id}" + ("" if has_begun(image) else "?mode=segment")


def open_copy(workspace: Workspace, original: str, copy: Callable[[], StoredImage]) -> Response:
    earlier = find_image_copy(workspace, original)
    return RedirectResponse(reopening_address(earlier) if earlier else f"/studio/{copy().id}", 303)


@pages.post("/samples/{name}")
async def open_sample(name: str, library: LibraryDep, jobs: JobsDep) -> Response:
    copy = partial(library.copy_sample, find_sample(name))
    return await jobs.quick(lambda: open_copy(library.workspace, name, copy))


@pages.get("/library/{image_id}/delete")
def ask_before_deleting(image: ImageDep) -> Response:
    about = {
        "name": image.name,
        "url": f"/api/images/{image.id}",
        "is_photo": image.role == "photo",
        "photos": photos_on(image),
    }
    holders = made_from(image)
    showing = [one for one in holders if one.shows(image)]
    keeping = [one for one in holders if not one.shows(image)]
    return page("library/delete.html", compositions=showing, keeping=keeping, **about)


@pages.get("/library/compositions/{composition_id}/delete")
def ask_before_deleting_composition(composition: CompositionDep) -> Response:
    about = {"name": composition.name, "url": f"/api/compositions/{composition.id}"}
    return page(
        "library/delete.html", compositions=[], keeping=[], photos=[], is_photo=False, **about
    )


@pages.get("/compiling")
async def compiling_notice(services: ServicesDep) -> Response:
    return page("parts/compiling.html") if services.compiling else Response()


def background_choices(workspace: Workspace, chosen: Background) -> dict[str, object]:
    uploads = list_images(workspace, "background")
    return {
        "chosen_background": str(chosen),
        "sample_backgrounds": BACKGROUNDS,
        "own_backgrounds": uploads,
        "kept_backgrounds": {},
    }


@pages.get("/backgrounds")
def backgrounds(workspace: WorkspaceDep, chosen: str) -> Response:
    return page("parts/backgrounds.html", **background_choices(workspace, Background.parse(chosen)))
