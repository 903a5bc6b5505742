"""Pinned segmentations of one photo, side by side."""

from contextlib import suppress
from typing import Literal, get_args

from fastapi import APIRouter, Response

from grabcat.runtime.errors import InputError, PluginError
from grabcat.segmentation.pipeline import memory_to_segment, segment_photo
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import VIEWS
from grabcat.store.pins import add_pin, find_pin, list_pins, remove_pin
from grabcat.web.core.dependencies import ImageDep, LibraryDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.templating import page
from grabcat.web.studio.segmentation import QuerySettings
from grabcat.web.studio.settings_form import FormSettings, matching_preset

pages = APIRouter(prefix="/studio/{image_id}/pins")

PinView = Literal["false", "mean", "outlines"]


@pages.get("")
def compare(image: ImageDep, view: PinView = "false") -> Response:
    views = {name: VIEWS[name] for name in get_args(PinView)}
    return page("studio/compare.html", image=image, pins=list_pins(image), view=view, views=views)


@pages.post("")
def pin(image: ImageDep, settings: FormSettings) -> Response:
    add_pin(image, settings)
    return page("studio/pins.html", image=image, pins=list_pins(image))


@pages.get("/{pin_id}")
async def pinned_result(
    library: LibraryDep, image: ImageDep, jobs: JobsDep, pin_id: str, view: PinView
) -> Response:
    pin = await jobs.quick(lambda: find_pin(image, pin_id))
    try:
        photo, settings = library.photo(image), Settings.parse(pin.saved_settings)
        result = await jobs.run(
            lambda: segment_photo(photo, settings), memory_to_segment(photo, settings)
        )
    except (InputError, PluginError) as error:
        return page(
            "studio/pin.html", image=image, pin=pin, result=None, problem=str(error), view=view
        )
    return page(
        "studio/pin.html",
        image=image,
        pin=pin,
        result=result,
        view=view,
        preset=matching_preset(settings),
    )


@pages.delete("/{pin_id}")
def unpin(image: ImageDep, pin_id: str, view: PinView = "false") -> Response:
    """Remove the pin. Its card stays on the page, with an Undo button."""
    pin, again = find_pin(image, pin_id), None
    remove_pin(image, pin_id)
    with suppress(InputError):  # the pin's plugin is no longer loaded
        again = Settings.parse(pin.saved_settings).as_text() | {"view": view}
    return page("studio/unpinned.html", image=image, again=again)


@pages.post("/again")
def pin_again(image: ImageDep, settings: QuerySettings, view: PinView) -> Response:
    return page("studio/pin_loading.html", image=image, pin=add_pin(image, settings), view=view)
