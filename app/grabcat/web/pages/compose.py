"""The page on which a composition's layers are arranged."""

from fastapi import APIRouter, Response

from grabcat.cutout.dressing import SHADOW_MARGIN
from grabcat.store.datasets import has_evaluated
from grabcat.store.images import list_images
from grabcat.web.api.compositions import CompositionInfo, OwnComposition
from grabcat.web.pages.backgrounds import background_choices
from grabcat.web.templating import page

router = APIRouter(prefix="/compose/{composition_id}")


@router.get("")
def compose(composition: OwnComposition) -> Response:
    return page(
        "compose/page.html",
        composition=composition,
        info=CompositionInfo.of(composition),
        homework=has_evaluated(composition.workspace),
        shadow_margin=SHADOW_MARGIN,
        photos=list_images(composition.workspace, "photo"),
        **background_choices(composition.workspace, composition.background),
    )


@router.get("/layers")
def layers(composition: OwnComposition) -> Response:
    return page("compose/layers.html", composition=composition)
