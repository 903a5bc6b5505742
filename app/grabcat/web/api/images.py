"""Adding, listing and deleting images."""

from typing import Annotated

from fastapi import APIRouter, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from PIL import Image
from pydantic import BaseModel, Field

from grabcat.imaging.pixels import Size
from grabcat.imaging.read import open_image
from grabcat.imaging.write import encode_for_screen
from grabcat.store.images import Role, StoredImage, add_image, list_images
from grabcat.web.api.segmentation import screen_view
from grabcat.web.dependencies import Own, OwnImage
from grabcat.web.guard import MOST_BODY_BYTES
from grabcat.web.jobs import DECODING_BYTES, Jobs, memory_for
from grabcat.web.responses import PICTURE, picture

router = APIRouter(prefix="/images", tags=["images"])


class ImageInfo(BaseModel):
    id: str
    width: int
    height: int
    notices: Annotated[list[str], Field(exclude_if=lambda notices: not notices)] = []

    @classmethod
    def of(cls, image: StoredImage) -> "ImageInfo":
        width, height = image.size
        return cls(id=image.id, width=width, height=height, notices=image.notices)


class ListedImage(ImageInfo):
    name: str


@router.post("", max_body_size=MOST_BODY_BYTES)
async def upload_image(
    workspace: Own, jobs: Jobs, file: UploadFile, role: Role = "photo", segment: bool = False
) -> ImageInfo:
    """With `segment`, the default segmentation starts at once, so it is ready sooner."""
    header = await run_in_threadpool(open_image, file.file)
    memory = Size(*header.size).pixels * DECODING_BYTES
    name = file.filename or ""
    image = await jobs.heavy(lambda: add_image(workspace, file.file, name, role), memory)
    if segment:
        photo, settings = image.photo, image.settings
        jobs.ahead(lambda: screen_view(photo, settings, "outlines"), memory_for(photo, settings))
    return ImageInfo.of(image)


@router.get("")
def get_images(workspace: Own, role: Role = "photo") -> list[ListedImage]:
    images = list_images(workspace, role)
    return [ListedImage(name=image.name, **dict(ImageInfo.of(image))) for image in images]


@router.get("/{image_id}")
async def get_image(image: OwnImage) -> ImageInfo:
    return ImageInfo.of(image)


@router.delete("/{image_id}", status_code=204)
def delete_image(image: OwnImage) -> None:
    image.delete()


@router.get("/{image_id}/thumbnail", **PICTURE)
def get_thumbnail(image: OwnImage) -> Response:
    return picture(image.thumbnail())


@router.get("/{image_id}/preview", **PICTURE)
async def get_preview(image: OwnImage, jobs: Jobs) -> Response:
    """The photo at a screen's size."""
    photo = image.photo
    return await jobs.heavy(
        lambda: picture(encode_for_screen(Image.fromarray(photo.screen))), memory_for(photo)
    )
