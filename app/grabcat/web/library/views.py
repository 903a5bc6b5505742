"""The start page, and the picker that offers the library's backgrounds."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from grabcat.compose.background import Background
from grabcat.samples.catalogue import BACKGROUNDS, PHOTOS, find_sample
from grabcat.store.compositions import get_composition, list_compositions, made_from
from grabcat.store.folder import Workspace
from grabcat.store.images import StoredImage, find_image_copy, get_image, list_images, photos_on
from grabcat.store.selections import has_begun, progress_of_all
from grabcat.store.sharing import offered_datasets, offered_images
from grabcat.web.core.dependencies import (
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
    photos, batches = list_images(workspace, "photo"), defaultdict(list)
    for photo in photos:
        batches[photo.batch].append(photo)
    return page(
        "library/page.html",
        model=model,
        photos=photos,
        progress=progress_of_all(workspace),
        address=_address,
        batches={batch: members[::-1] for batch, members in batches.items() if batch},
        compositions=list_compositions(workspace),
        backgrounds=list_images(workspace, "background"),
        samples=PHOTOS,
        offered=offered_images(workspace),
        datasets=offered_datasets(workspace),
    )


def reopening_address(image: StoredImage) -> str:
    return _address(image, has_begun(image))


def _address(image: StoredImage, begun: bool) -> str:
    """The studio address that reopens a photo.

    An untouched photo opens in Segment mode, because Cut out mode would guess a subject and so
    change it. A batch's photos always open in Cut out mode.
    """
    if image.batch:
        return f"/studio/{image.id}?mode=cutout"
    return f"/studio/{image.id}" + ("" if begun else "?mode=segment")


def open_copy(workspace: Workspace, original: str, copy: Callable[[], StoredImage]) -> Response:
    earlier = find_image_copy(workspace, original)
    return RedirectResponse(reopening_address(earlier) if earlier else f"/studio/{copy().id}", 303)


@pages.post("/samples/{name}")
async def open_sample(name: str, library: LibraryDep, jobs: JobsDep) -> Response:
    copy = partial(library.copy_sample, find_sample(name))
    return await jobs.quick(lambda: open_copy(library.workspace, name, copy))


@pages.get("/library/delete")
def ask_before_deleting(
    workspace: WorkspaceDep,
    image: Annotated[list[str], Query()] = [],  # noqa: B006
    composition: Annotated[list[str], Query()] = [],  # noqa: B006
) -> Response:
    """Ask for confirmation. The page then deletes the items one by one."""
    images = [get_image(workspace, one) for one in image]
    compositions = [get_composition(workspace, one) for one in composition]
    holders = {
        one.id: one for gone in images for one in made_from(gone) if one.id not in composition
    }
    showing = [one for one in holders.values() if any(map(one.shows, images))]
    return page(
        "library/delete.html",
        names=[one.name for one in compositions] + [one.name for one in images],
        urls=[f"/api/compositions/{one}" for one in composition]
        + [f"/api/images/{one}" for one in image],
        is_photo=any(one.role == "photo" for one in images),
        photos=[one for gone in images for one in photos_on(gone) if one.id not in image],
        compositions=showing,
        keeping=[one for one in holders.values() if one not in showing],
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
