"""The studio, where one photo is segmented, selected from and composited."""

import zlib
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from grabcat.clustering.dendrogram import dendrogram
from grabcat.learned.download import ModelStatus
from grabcat.runtime.errors import InputError
from grabcat.segmentation.settings import DEFAULT_SETTINGS, Settings
from grabcat.segmentation.views import FALSE_COLOURS, VIEWS
from grabcat.store.datasets import has_evaluated
from grabcat.store.images import StoredImage
from grabcat.store.pins import list_pins
from grabcat.store.selections import Selection
from grabcat.web.api.learned import Status
from grabcat.web.api.segmentation import segment_image, settings_in_query
from grabcat.web.dependencies import OwnImage
from grabcat.web.jobs import Jobs
from grabcat.web.pages.backgrounds import background_choices
from grabcat.web.pages.settings_form import FormSettings, form_context, matching_preset
from grabcat.web.templating import page

router = APIRouter(prefix="/studio/{image_id}")

Mode = Literal["segment", "cutout"]

_DENDROGRAM_LEAVES = 40


@router.get("")
def studio(request: Request, image: OwnImage, model: Status, mode: Mode | None = None) -> Response:
    """Opens in the mode last chosen, unless the query names one or gives settings."""
    remembered = "segment" if request.query_params else request.cookies.get("mode")
    shared = {"image": image, "model": model} | background_choices(
        image.workspace, image.background
    )
    if (mode or remembered) == "cutout":
        shared |= {"notices": image.notices, "homework": has_evaluated(image.workspace)}
        return page("studio/cutout.html", **shared)
    return page("studio/segment.html", **_segment_context(request, image, model), **shared)


def _segment_context(request: Request, image: StoredImage, model: ModelStatus) -> dict[str, object]:
    """Settings in the query open that segmentation, and are kept once something is changed."""
    notices = image.notices
    try:
        settings = settings_in_query(request, image)
    except InputError as error:
        settings = DEFAULT_SETTINGS
        notices = [*notices, f"The default settings are shown, not those asked for. {error}"]
    return form_context(settings, model) | {
        # The default segments are quick, so they come with the page, ahead of its scripts.
        "fresh": settings == DEFAULT_SETTINGS
        and image.saved_settings == DEFAULT_SETTINGS.model_dump(mode="json"),
        "undecided": not request.query_params and "mode" not in request.cookies,
        "notices": notices,
        "views": {name: view for name, view in VIEWS.items() if name != "labels"},
        "pins": list_pins(image),
    }


@router.get("/stamp")
def stamp(image: OwnImage) -> Response:
    """Text that changes whenever anything in the studio does."""
    state = image.saved_settings, image.background, image.finish, Selection.of(image).revision
    return PlainTextResponse(str(zlib.crc32(repr(state).encode())))


@router.get("/preset")
def preset_form(image: OwnImage, model: Status, preset: str, k: int | None = None) -> Response:
    settings = Settings.parse({"preset": preset} | ({"k": k} if k else {}))
    return page("studio/settings.html", image=image, model=model, **form_context(settings, model))


@router.get("/result")
@router.post("/result")
async def result(request: Request, image: OwnImage, jobs: Jobs, settings: FormSettings) -> Response:
    segmentation = await segment_image(jobs, image, settings, save=request.method == "POST")
    # Once a segment is split, the segments are no longer a cut of the tree.
    tree, leaves = (
        None if settings.split else segmentation.tree,
        max(_DENDROGRAM_LEAVES, settings.k + 8),
    )
    branches = await jobs.quick(lambda: dendrogram(tree, leaves)) if tree else None
    leaf_labels = segmentation.point_labels[branches.leaves if branches else []]
    return page(
        "studio/result.html",
        result=segmentation,
        preset=matching_preset(settings),
        false_colours=FALSE_COLOURS,
        dendrogram=branches,
        leaf_colours=segmentation.colors[leaf_labels],
    )
