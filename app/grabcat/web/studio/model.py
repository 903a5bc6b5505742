"""The learned model: downloading it, and getting a photo ready for it."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from grabcat.models.download import Download, ModelStatus
from grabcat.models.model import encode, memory_to_encode
from grabcat.runtime.errors import ForbiddenError
from grabcat.web.core.dependencies import ImageDep, LibraryDep, ServicesDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.templating import page

api = APIRouter(tags=["learned model"])


async def _owners_download(request: Request, services: ServicesDep) -> Download:
    if request.state.role == "visitor":
        raise ForbiddenError("Only the teacher can download the learned model.")
    return services.download


OwnerDownloadDep = Annotated[Download, Depends(_owners_download)]


@api.get("/model")
def get_model_status(request: Request, services: ServicesDep) -> ModelStatus:
    status = services.download.status()
    # The problem may name a folder on the server.
    if request.state.role == "visitor" and status.state == "failed":
        return ModelStatus(state="not downloaded")
    return status


ModelStatusDep = Annotated[ModelStatus, Depends(get_model_status)]


@api.post("/model/download")
def start_download(download: OwnerDownloadDep) -> ModelStatus:
    """Answers at once; `GET /api/model` tells the progress."""
    return download.start()


@api.delete("/model/download")
def cancel_download(download: OwnerDownloadDep) -> ModelStatus:
    return download.cancel()


@api.post("/images/{image_id}/encoding", status_code=204)
async def encode_photo(library: LibraryDep, image: ImageDep, jobs: JobsDep) -> None:
    """Do now the slow work that the first learned click would otherwise wait for."""
    photo = library.photo(image)
    await jobs.run(lambda: encode(photo), photo.memory() + memory_to_encode(photo))


pages = APIRouter(prefix="/model")


def _note(model: ModelStatus, reload: bool) -> Response:
    """With `reload`, the page is loaded again once the model is there, to gain its controls."""
    response = page("studio/model.html", model=model, reload=reload)
    if reload and model.state == "ready":
        response.headers["HX-Refresh"] = "true"
    return response


@pages.get("")
def note(model: ModelStatusDep, reload: bool = False) -> Response:
    return _note(model, reload)


@pages.post("")
def start(download: OwnerDownloadDep, reload: bool = False) -> Response:
    return _note(download.start(), reload)


@pages.delete("")
def cancel(download: OwnerDownloadDep, reload: bool = False) -> Response:
    return _note(download.cancel(), reload)
