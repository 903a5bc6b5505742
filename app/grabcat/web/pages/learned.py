"""The studio's note on the learned model, with the button that downloads it."""

from fastapi import APIRouter, Response

from grabcat.learned.download import ModelStatus
from grabcat.web.api.learned import OwnersDownload, Status
from grabcat.web.templating import page

router = APIRouter(prefix="/model")


def _note(model: ModelStatus, reload: bool) -> Response:
    """With `reload`, the page is loaded again once the model is there, to gain its controls."""
    response = page("studio/model.html", model=model, reload=reload)
    if reload and model.state == "ready":
        response.headers["HX-Refresh"] = "true"
    return response


@router.get("")
def note(model: Status, reload: bool = False) -> Response:
    return _note(model, reload)


@router.post("")
def start(download: OwnersDownload, reload: bool = False) -> Response:
    return _note(download.start(), reload)


@router.delete("")
def cancel(download: OwnersDownload, reload: bool = False) -> Response:
    return _note(download.cancel(), reload)
