"""The studio, where one photo is segmented, selected from and composited."""

from fastapi import APIRouter, Request, Response

from grabcat.clustering.dendrogram import dendrogram
from grabcat.imaging.samples import BACKGROUNDS
from grabcat.runtime.errors import InputError
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import FALSE_COLOURS, VIEWS
from grabcat.store.images import StoredImage, list_images
from grabcat.store.pins import list_pins
from grabcat.web.api.segmentation import segment_image, settings_in_query
from grabcat.web.dependencies import OwnImage
from grabcat.web.jobs import Jobs
from grabcat.web.pages.settings_form import FormSettings, form_context, matching_preset
from grabcat.web.templating import page

router = APIRouter(prefix="/studio/{image_id}")

_DENDROGRAM_LEAVES = 40


@router.get("")
def studio(request: Request, image: OwnImage) -> Response:
    """Settings in the query open that segmentation, and are kept once something is changed."""
    notices = image.notices
    try:
        settings = settings_in_query(request, image)
    except InputError as error:
        settings = Settings.parse({})
        notices = [*notices, f"The default settings are shown, not those asked for. {error}"]
    return page(
        "studio/page.html",
        # The default segments are quick, so they come with the page, ahead of its scripts.
        fresh=settings.model_dump() == image.saved_settings == Settings.parse({}).model_dump(),
        notices=notices,
        views={name: view for name, view in VIEWS.items() if name != "labels"},
        pins=list_pins(image),
        **_background_context(image),
        **form_context(settings),
    )


@router.get("/preset")
def preset_form(image: OwnImage, preset: str, k: int | None = None) -> Response:
    settings = Settings.parse({"preset": preset} | ({"k": k} if k else {}))
    return page("studio/settings.html", image=image, **form_context(settings))


@router.get("/result")
@router.post("/result")
async def result(request: Request, image: OwnImage, jobs: Jobs, settings: FormSettings) -> Response:
    segmentation = await segment_image(jobs, image, settings, save=request.method == "POST")
    tree, leaves = segmentation.tree, max(_DENDROGRAM_LEAVES, settings.k + 8)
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


@router.get("/backgrounds")
def backgrounds(image: OwnImage) -> Response:
    return page("studio/backgrounds.html", **_background_context(image))


def _background_context(image: StoredImage) -> dict[str, object]:
    uploads = list_images(image.workspace, "background")
    return {"image": image, "sample_backgrounds": BACKGROUNDS, "own_backgrounds": uploads}
