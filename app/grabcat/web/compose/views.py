"""The page on which a composition's layers are arranged."""

from fastapi import APIRouter, Response

from grabcat.compose.background import Background
from grabcat.compose.effects import SHADOW_MARGIN
from grabcat.store.compositions import Composition
from grabcat.store.datasets import has_evaluated
from grabcat.store.images import list_images
from grabcat.web.compose.compositions import CompositionInfo
from grabcat.web.core.dependencies import CompositionDep
from grabcat.web.core.templating import page
from grabcat.web.library.views import background_choices

pages = APIRouter(prefix="/compose/{composition_id}")


@pages.get("")
def compose_page(composition: CompositionDep) -> Response:
    return page(
        "compose/page.html",
        composition=composition,
        info=CompositionInfo.of(composition),
        homework=has_evaluated(composition.workspace),
        shadow_margin=SHADOW_MARGIN,
        photos=list_images(composition.workspace, "photo"),
        **_background_choices(composition, composition.arrangement.background),
    )


@pages.get("/layers")
def layers(composition: CompositionDep) -> Response:
    return page("compose/layers.html", composition=composition)


@pages.get("/backgrounds")
def backgrounds(composition: CompositionDep, chosen: str) -> Response:
    return page(
        "parts/backgrounds.html", **_background_choices(composition, Background.parse(chosen))
    )


def _background_choices(composition: Composition, chosen: Background) -> dict[str, object]:
    """The library's backgrounds, plus deleted ones that the composition still has copies of."""
    url = f"/api/compositions/{composition.id}/background?copy="
    kept = {
        str(one.background): url + one.id for one in composition.backgrounds if one.is_only_copy
    }
    return background_choices(composition.workspace, chosen) | {"kept_backgrounds": kept}
