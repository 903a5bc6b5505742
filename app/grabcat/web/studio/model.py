"""The learned models: downloading them, and getting a photo ready for clicks."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from grabcat.models.download import ModelStatus
from grabcat.models.sam import encode, memory_to_encode
from grabcat.runtime.errors import ForbiddenError
from grabcat.web.core.dependencies import ImageDep, LibraryDep, ServicesDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.model_status import ModelStatusDep
from grabcat.web.core.services import Services
from grabcat.web.core.templating import page

api = APIRouter(tags=["learned model"])


async def _owners_services(request: Request, services: ServicesDep) -> Services:
    if request.state.role == "visitor":
        raise ForbiddenError("Only the teacher can download the learned models.")
    return services


OwnerServicesDep = Annotated[Services, Depends(_owners_services)]


@api.get("/model")
def get_model_status(status: ModelStatusDep) -> ModelStatus:
    return status


@api.post("/model/download")
def start_download(services: OwnerServicesDep) -> ModelStatus:
    """Answers at once; `GET /api/model` tells the progress."""
    return services.choose_download(True)


@api.delete("/model/download")
def cancel_download(services: OwnerServicesDep) -> ModelStatus:
    """Cancel the download. The server will not download at later starts either."""
    return services.choose_download(False)


@api.post("/images/{image_id}/encoding", status_code=204)
async def encode_photo(library: LibraryDep, image: ImageDep, jobs: JobsDep) -> None:
    """Encode the photo now, so that the first learned click does not have to wait."""
    photo = library.photo(image)
    await jobs.run(lambda: encode(photo), photo.memory() + memory_to_encode(photo))


pages = APIRouter(prefix="/model")


def _note(model: ModelStatus, reload: bool) -> Response:
    """Render the download's status. With `reload`, the page reloads when the model is ready."""
    response = page("studio/model.html", model=model, reload=reload)
    if reload and model.state == "ready":
        response.headers["HX-Refresh"] = "true"
    return response


@pages.get("")
def note(model: ModelStatusDep, reload: bool = False) -> Response:
    return _note(model, reload)


@pages.post("")
def start(services: OwnerServicesDep, reload: bool = False) -> Response:
    return _note(services.choose_download(True), reload)


@pages.delete("")
def cancel(services: OwnerServicesDep, reload: bool = False) -> Response:
    return _note(services.choose_download(False), reload)
