"""The studio, where one photo is segmented, selected from and composited."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from grabcat.clustering.dendrogram import dendrogram
from grabcat.models.download import ModelStatus
from grabcat.runtime.errors import InputError
from grabcat.segmentation.own.plugins import plugins_version
from grabcat.segmentation.pipeline import memory_to_segment, segment_photo
from grabcat.segmentation.settings import DEFAULT_SETTINGS
from grabcat.segmentation.views import FALSE_COLOURS, VIEWS
from grabcat.store.compositions import begun_from
from grabcat.store.datasets import has_evaluated
from grabcat.store.images import StoredImage
from grabcat.store.pins import list_pins
from grabcat.store.selections import selection_revision
from grabcat.web.core.dependencies import ImageDep, LibraryDep, PreconditionDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.model_status import ModelStatusDep
from grabcat.web.core.templating import page
from grabcat.web.library.views import background_choices
from grabcat.web.studio.segmentation import QuerySettings, settings_in_query
from grabcat.web.studio.settings_form import FormSettings, form_context, matching_preset

pages = APIRouter(prefix="/studio/{image_id}")

Mode = Literal["segment", "cutout"]

_DENDROGRAM_LEAVES = 40


@pages.get("")
def studio(
    request: Request, image: ImageDep, model: ModelStatusDep, mode: Mode | None = None
) -> Response:
    """Opens in the mode last chosen, unless the query names one or gives settings."""
    remembered = "segment" if request.query_params else request.cookies.get("mode")
    shared = {
        "image": image,
        "model": model,
        "arranged": begun_from(image),
    } | background_choices(image.workspace, image.background)
    if (mode or remembered) == "cutout":
        shared |= {"notices": image.notices, "homework": has_evaluated(image.workspace)}
        return page("studio/cutout.html", **shared)
    return page("studio/segment.html", **_segment_context(request, image, model), **shared)


def _segment_context(request: Request, image: StoredImage, model: ModelStatus) -> dict[str, object]:
    """Settings in the query are only shown. They are saved once the user works with them."""
    notices = image.notices
    try:
        settings = settings_in_query(request, image)
    except InputError as error:
        settings = DEFAULT_SETTINGS
        notices = [*notices, f"The default settings are shown, not those asked for. {error}"]
    return form_context(settings, model) | {
        # The default segmentation is quick, so the page loads it without waiting for scripts.
        "fresh": settings == DEFAULT_SETTINGS
        and image.saved_settings == DEFAULT_SETTINGS.model_dump(mode="json"),
        "undecided": not request.query_params and "mode" not in request.cookies,
        "notices": notices,
        "views": {name: view for name, view in VIEWS.items() if name != "labels"},
        "pins": list_pins(image),
    }


@pages.get("/stamp")
def stamp(image: ImageDep) -> Response:
    """Text that changes whenever anything in the studio does."""
    revision = selection_revision(image)
    return PlainTextResponse(
        f"{revision} {image.choices_revision} {image.background} {plugins_version()}"
    )


@pages.get("/settings")
def settings_form(image: ImageDep, model: ModelStatusDep, settings: QuerySettings) -> Response:
    return page("studio/settings.html", image=image, model=model, **form_context(settings, model))


@pages.put("/settings", status_code=204)
def save_form(image: ImageDep, precondition: PreconditionDep, settings: FormSettings) -> None:
    image.save_settings(settings, precondition)


@pages.get("/result")
async def result(
    library: LibraryDep, image: ImageDep, jobs: JobsDep, settings: FormSettings
) -> Response:
    photo = library.photo(image)
    segmentation = await jobs.run(
        lambda: segment_photo(photo, settings), memory_to_segment(photo, settings)
    )
    # Once a segment is split, the segments are no longer a cut of the tree.
    tree = None if settings.split else segmentation.tree
    leaves = max(_DENDROGRAM_LEAVES, settings.k + 8)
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
