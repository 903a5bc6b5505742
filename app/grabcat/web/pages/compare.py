"""Pinned segmentations of one photo, side by side."""

from typing import Literal, get_args

from fastapi import APIRouter, Response

from grabcat.runtime.errors import InputError
from grabcat.segmentation.custom import PluginError
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import VIEWS
from grabcat.store.pins import add_pin, find_pin, list_pins, remove_pin
from grabcat.web.api.segmentation import segment_image
from grabcat.web.dependencies import OwnImage
from grabcat.web.jobs import Jobs
from grabcat.web.pages.settings_form import FormSettings
from grabcat.web.templating import page

router = APIRouter(prefix="/studio/{image_id}/pins")

PinView = Literal["outlines", "mean", "false"]


@router.get("")
def compare(image: OwnImage, view: PinView = "outlines") -> Response:
    views = {name: VIEWS[name] for name in get_args(PinView)}
    return page("compare/page.html", image=image, pins=list_pins(image), view=view, views=views)


@router.post("")
def pin(image: OwnImage, settings: FormSettings) -> Response:
    add_pin(image, settings)
    return page("studio/pins.html", image=image, pins=list_pins(image))


@router.get("/{pin_id}")
async def pinned_result(image: OwnImage, jobs: Jobs, pin_id: str, view: PinView) -> Response:
    pin = await jobs.quick(lambda: find_pin(image, pin_id))
    try:
        result = await segment_image(jobs, image, Settings.parse(pin.saved_settings), save=False)
    except (InputError, PluginError) as error:
        return page("compare/pin.html", image=image, pin=pin, result=None, problem=str(error))
    return page("compare/pin.html", image=image, pin=pin, result=result, view=view)


@router.delete("/{pin_id}")
def unpin(image: OwnImage, pin_id: str) -> Response:
    remove_pin(image, pin_id)
    return Response()
