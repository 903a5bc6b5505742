"""Adding, listing and deleting images."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from grabcat.cutout.selector import Selector
from grabcat.imaging.photo import SCREEN_SIDE
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import pixel_count
from grabcat.imaging.resize import resize_smoothly
from grabcat.imaging.write import encode_for_screen
from grabcat.runtime.errors import InputError
from grabcat.store.compositions import made_from
from grabcat.store.images import Role, StoredImage, add_image, list_images
from grabcat.web.api.segmentation import screen_view
from grabcat.web.dependencies import Own, OwnImage
from grabcat.web.jobs import DECODING_BYTES, Jobs, memory_for
from grabcat.web.limits import MOST_BODY_BYTES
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
    workspace: Own,
    jobs: Jobs,
    file: UploadFile,
    role: Role = "photo",
    prepare: Literal["segment", "cutout"] | None = None,
) -> ImageInfo:
    """With `prepare`, the work for that mode of the studio starts at once."""
    memory = await run_in_threadpool(pixel_count, file.file) * DECODING_BYTES
    name = file.filename or ""
    image = await jobs.heavy(lambda: add_image(workspace, file.file, name, role), memory)
    photo, settings = image.photo, image.settings
    if prepare == "segment":
        jobs.ahead(lambda: screen_view(photo, settings, "outlines"), memory_for(photo, settings))
    elif prepare == "cutout":
        jobs.ahead(lambda: Selector(photo), memory_for(photo, settings) + 2 * photo.size.pixels)
    return ImageInfo.of(image)


@router.get("")
def get_images(workspace: Own, role: Role = "photo") -> list[ListedImage]:
    images = list_images(workspace, role)
    return [ListedImage(name=image.name, **dict(ImageInfo.of(image))) for image in images]


@router.get("/{image_id}")
async def get_image(image: OwnImage) -> ImageInfo:
    return ImageInfo.of(image)


@router.delete("/{image_id}", status_code=204)
def delete_image(image: OwnImage, made: bool = False) -> None:
    """With `made`, the compositions made from the image are deleted too."""
    for composition in made_from(image) if made else []:
        composition.delete()
    image.delete()


@router.get("/{image_id}/thumbnail", **PICTURE)
def get_thumbnail(image: OwnImage) -> Response:
    return picture(image.thumbnail())


@router.get("/{image_id}/preview", **PICTURE)
async def get_preview(
    image: OwnImage,
    jobs: Jobs,
    box: Annotated[list[int] | None, Query(min_length=4, max_length=4)] = None,
) -> Response:
    """The photo at a screen's size; with `box` (left, top, right, bottom), that part of it."""
    photo = image.photo

    def work() -> Response:
        if box is None:
            return picture(encode_for_screen(photo.screen))
        left, top, right, bottom = box
        if not (0 <= left < right <= photo.size.width and 0 <= top < bottom <= photo.size.height):
            raise InputError(f"The box must lie within the {photo.size} photo.")
        part = photo.pixels[top:bottom, left:right]
        shown = resize_smoothly(part, Size.of(part).within(SCREEN_SIDE))
        return picture(encode_for_screen(shown))

    return await jobs.heavy(work, memory_for(photo))
