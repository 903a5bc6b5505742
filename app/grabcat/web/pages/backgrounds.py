"""The background picker, which the studio and compositions share."""

from fastapi import APIRouter, Response

from grabcat.imaging.samples import BACKGROUNDS
from grabcat.store.folder import Workspace
from grabcat.store.images import list_images
from grabcat.web.dependencies import Own
from grabcat.web.templating import page

router = APIRouter()


def background_choices(workspace: Workspace, chosen: str) -> dict[str, object]:
    uploads = list_images(workspace, "background")
    return {
        "chosen_background": chosen,
        "sample_backgrounds": BACKGROUNDS,
        "own_backgrounds": uploads,
    }


@router.get("/backgrounds")
def backgrounds(workspace: Own, chosen: str) -> Response:
    return page("parts/backgrounds.html", **background_choices(workspace, chosen))
