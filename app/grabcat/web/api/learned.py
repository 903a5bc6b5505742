"""The learned model: getting it, and getting a photo ready for it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request

from grabcat.imaging.photo import Photo
from grabcat.learned.download import Download, ModelStatus
from grabcat.learned.model import ENCODING_MEMORY, encode, is_encoded
from grabcat.learned.weights import no_implicit_download
from grabcat.runtime.errors import ForbiddenError
from grabcat.web.dependencies import OwnImage
from grabcat.web.jobs import Jobs, memory_for


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    with no_implicit_download():
        yield


router = APIRouter(tags=["learned model"], lifespan=_lifespan)


async def _download(request: Request) -> Download:
    download: Download = request.app.state.download
    return download


TheDownload = Annotated[Download, Depends(_download)]


async def _owners_download(request: Request, download: TheDownload) -> Download:
    if request.state.role == "visitor":
        raise ForbiddenError("Only the teacher can download the learned model.")
    return download


OwnersDownload = Annotated[Download, Depends(_owners_download)]


def memory_to_encode(photo: Photo) -> int:
    return 0 if is_encoded(photo) else ENCODING_MEMORY


@router.get("/model")
def get_model_status(request: Request, download: TheDownload) -> ModelStatus:
    status = download.status()
    # The problem may name a folder on the server.
    if request.state.role == "visitor" and status.state == "failed":
        return ModelStatus(state="not downloaded")
    return status


Status = Annotated[ModelStatus, Depends(get_model_status)]


@router.post("/model/download")
def start_download(download: OwnersDownload) -> ModelStatus:
    """Answers at once; `GET /api/model` tells the progress."""
    return download.start()


@router.delete("/model/download")
def cancel_download(download: OwnersDownload) -> ModelStatus:
    return download.cancel()


@router.post("/images/{image_id}/encoding", status_code=204)
async def encode_photo(image: OwnImage, jobs: Jobs) -> None:
    """Do now the slow work that the first learned click would otherwise wait for."""
    photo = image.photo
    await jobs.heavy(lambda: encode(photo), memory_for(photo) + memory_to_encode(photo))
