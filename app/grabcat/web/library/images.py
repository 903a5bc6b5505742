"""Adding, listing and deleting images."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query, Response, UploadFile
from pydantic import BaseModel, Field

from grabcat.imaging.photo import DECODING_BYTES, SCREEN_SIDE
from grabcat.imaging.pixels import Size
from grabcat.imaging.read import pixel_count
from grabcat.imaging.resize import resize_smoothly
from grabcat.imaging.write import encode_for_screen, encode_thumbnail
from grabcat.runtime.errors import InputError
from grabcat.samples.catalogue import find_sample
from grabcat.segmentation.pipeline import memory_to_segment
from grabcat.segmentation.settings import DEFAULT_SETTINGS
from grabcat.selection.guessing import guess_subject, memory_to_guess
from grabcat.store.images import ImageRole, StoredImage, get_image, list_images
from grabcat.studio.exports import screen_view
from grabcat.studio.library import delete_image
from grabcat.web.core.dependencies import (
    IdempotencyDep,
    ImageDep,
    LibraryDep,
    ServicesDep,
    WorkspaceDep,
)
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import PICTURE, picture

api = APIRouter(tags=["images"])

NewName = Annotated[str, Body(embed=True, max_length=200, pattern=r"\S")]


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


@api.post("/images")
async def upload_image(
    library: LibraryDep,
    jobs: JobsDep,
    precondition: IdempotencyDep,
    file: UploadFile,
    role: ImageRole = "photo",
    prepare: Literal["segment", "cutout"] | None = None,
) -> ImageInfo:
    """With `prepare`, the work for that mode of the studio starts at once."""
    add = partial(library.add, file.file, file.filename or "", role, precondition)
    image = await jobs.run(
        lambda: precondition.once(
            library.workspace.database, add, partial(get_image, library.workspace)
        ),
        lambda: DECODING_BYTES * pixel_count(file.file),
    )
    photo = library.photo(image)
    if prepare == "segment":
        jobs.ahead(
            lambda: screen_view(photo, DEFAULT_SETTINGS, "outlines"),
            memory_to_segment(photo, DEFAULT_SETTINGS),
        )
    elif prepare == "cutout":
        jobs.ahead(lambda: guess_subject(photo), memory_to_guess(photo))
    return ImageInfo.of(image)


@api.get("/images")
def get_images(workspace: WorkspaceDep, role: ImageRole = "photo") -> list[ListedImage]:
    images = list_images(workspace, role)
    return [ListedImage(name=image.name, **dict(ImageInfo.of(image))) for image in images]


@api.get("/images/{image_id}")
async def read_image_info(image: ImageDep) -> ImageInfo:
    return ImageInfo.of(image)


@api.delete("/images/{image_id}", status_code=204)
def remove_image(image: ImageDep, made: bool = False) -> None:
    """With `made`, the compositions made from the image are deleted too."""
    delete_image(image, with_copies=made)


@api.put("/images/{image_id}/name", status_code=204)
def rename_image(image: ImageDep, name: NewName) -> None:
    image.rename(name)


@api.get("/images/{image_id}/thumbnail", **PICTURE)
def get_thumbnail(image: ImageDep) -> Response:
    return picture(image.thumbnail())


@api.get("/images/{image_id}/preview", **PICTURE)
async def get_preview(
    library: LibraryDep,
    image: ImageDep,
    jobs: JobsDep,
    box: Annotated[list[int] | None, Query(min_length=4, max_length=4)] = None,
) -> Response:
    """The photo at a screen's size; with `box` (left, top, right, bottom), that part of it."""
    photo = library.photo(image)

    def work() -> Response:
        if box is None:
            return picture(encode_for_screen(photo.screen))
        left, top, right, bottom = box
        if not (0 <= left < right <= photo.size.width and 0 <= top < bottom <= photo.size.height):
            raise InputError(f"The box must lie within the {photo.size} photo.")
        part = photo.pixels[top:bottom, left:right]
        shown = resize_smoothly(part, Size.of(part).within(SCREEN_SIDE))
        return picture(encode_for_screen(shown))

    return await jobs.run(work, photo.memory())


@api.get("/samples/{name}/thumbnail", **PICTURE)
async def get_sample_thumbnail(name: str, services: ServicesDep, jobs: JobsDep) -> Response:
    sample = find_sample(name)
    photo = sample.photo(services.cache)
    thumbnail = await jobs.quick(
        lambda: photo.derived(("thumbnail",), lambda: encode_thumbnail(sample.small()))
    )
    response = picture(thumbnail)
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response
