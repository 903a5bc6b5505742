"""Segmenting a photo, and pictures of the result."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import hex_colour
from grabcat.imaging.write import Encoded, encode, encode_for_screen
from grabcat.runtime.cancel import check_cancelled
from grabcat.segmentation.feature_picture import feature_picture
from grabcat.segmentation.pipeline import grid_for, segment_photo
from grabcat.segmentation.regions import look_up
from grabcat.segmentation.result import Segmentation
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import render
from grabcat.store.images import StoredImage
from grabcat.web.dependencies import OwnImage
from grabcat.web.jobs import JobRunner, Jobs, memory_for
from grabcat.web.responses import BYTES, PICTURE, download, picture, piece_map

router = APIRouter(prefix="/images/{image_id}", tags=["segmentation"])


class SegmentInfo(BaseModel):
    label: int
    color: str
    share: float


class SegmentationInfo(BaseModel):
    settings: Settings
    segments: list[SegmentInfo]
    notices: list[str]
    seconds: dict[str, float]


def settings_in_query(request: Request, image: OwnImage) -> Settings:
    names = {"preset", *Settings.model_fields}
    given = {name: value for name, value in request.query_params.items() if name in names}
    return Settings.from_text(given) if given else image.settings


QuerySettings = Annotated[Settings, Depends(settings_in_query)]


async def segment_image(
    jobs: JobRunner, image: StoredImage, settings: Settings, save: bool
) -> Segmentation:
    def work() -> Segmentation:
        result = segment_photo(image.photo, settings)
        if save:
            check_cancelled()  # a newer request may have saved its own settings by now
            image.save_settings(settings)
        return result

    return await jobs.heavy(work, memory_for(image.photo, settings))


def screen_view(photo: Photo, settings: Settings, view: str, segment: int = 0) -> Encoded:
    def draw() -> Encoded:
        return encode_for_screen(render(segment_photo(photo, settings), view, segment, screen=True))

    return photo.derived(("view", settings, view, segment), draw)


@router.post("/segmentation")
async def segment(image: OwnImage, jobs: Jobs, settings: Settings) -> SegmentationInfo:
    """Segment the photo. The settings become its current ones."""
    result = await segment_image(jobs, image, settings, save=True)
    segments = [
        SegmentInfo(label=label, color=hex_colour(colour), share=share)
        for label, (colour, share) in enumerate(zip(result.colors, result.shares, strict=True))
    ]
    return SegmentationInfo(
        settings=settings, segments=segments, notices=result.notices, seconds=result.seconds
    )


@router.get("/views/{view}", **PICTURE)
async def get_view(
    image: OwnImage,
    jobs: Jobs,
    settings: QuerySettings,
    view: str,
    segment: int = 0,
    screen: bool = False,
) -> Response:
    """A PNG of outlines, mean, false, alone (one `segment`), grid, pair or labels.

    It uses the photo's current settings, unless the query gives some.
    """

    def work() -> Response:
        if screen:
            return picture(screen_view(image.photo, settings, view, segment))
        drawn = render(segment_photo(image.photo, settings), view, segment)
        ending = f"segment-{segment}" if view == "alone" else view
        return download(encode(drawn), image.name, f"{ending}.png")

    return await jobs.heavy(work, memory_for(image.photo, settings, full_size=not screen))


@router.get("/pieces", **BYTES)
async def get_pieces(image: OwnImage, jobs: Jobs, settings: QuerySettings) -> Response:
    """For the page: the screen-sized map of connected pieces, as runs.

    Int32s: width, height and the number of runs, then all lengths, all pieces and all labels.
    """

    def work() -> Response:
        result = segment_photo(image.photo, settings)
        return piece_map(result.screen_pieces, partial(look_up, result.piece_labels))

    return await jobs.heavy(work, memory_for(image.photo, settings))


@router.get("/features/{name}", **PICTURE)
async def get_feature_picture(image: OwnImage, jobs: Jobs, name: str) -> Response:
    """A small picture of what one feature sees."""
    settings = Settings.parse({"features": name, "max_pixels": 60_000})
    feature = settings.features[0].feature

    def work() -> Response:
        return picture(encode_for_screen(feature_picture(grid_for(image.photo, settings), feature)))

    return await jobs.heavy(work, memory_for(image.photo, settings))
