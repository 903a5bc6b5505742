"""Segmenting a photo, and pictures of the result."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from grabcat.imaging.photo import FULL_SIZE_BYTES
from grabcat.imaging.pixels import hex_colour
from grabcat.imaging.write import encode, encode_for_screen
from grabcat.runtime.cancel import check_cancelled
from grabcat.segmentation.feature_picture import feature_picture
from grabcat.segmentation.pipeline import grid_for, memory_to_segment, segment_photo
from grabcat.segmentation.regions import look_up
from grabcat.segmentation.result import Segmentation
from grabcat.segmentation.settings import Settings
from grabcat.segmentation.views import render
from grabcat.segmentation.wording import file_tag
from grabcat.studio.exports import screen_view
from grabcat.web.core.dependencies import ImageDep, LibraryDep, PreconditionDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import BYTES, PICTURE, download, picture, piece_map

api = APIRouter(prefix="/images/{image_id}", tags=["segmentation"])


class SegmentInfo(BaseModel):
    label: int
    color: str
    share: float


class SegmentationInfo(BaseModel):
    settings: Settings
    segments: list[SegmentInfo]
    notices: list[str]
    seconds: dict[str, float]


def settings_in_query(request: Request, image: ImageDep) -> Settings:
    names = {"preset", *Settings.model_fields}
    given = {name: value for name, value in request.query_params.items() if name in names}
    return Settings.from_text(given) if given else image.settings


QuerySettings = Annotated[Settings, Depends(settings_in_query)]


@api.post("/segmentation")
async def segment(
    library: LibraryDep,
    image: ImageDep,
    jobs: JobsDep,
    precondition: PreconditionDep,
    settings: Settings,
) -> SegmentationInfo:
    """Segment the photo. The settings become its current ones."""
    photo = library.photo(image)

    def work() -> Segmentation:
        result = segment_photo(photo, settings)
        check_cancelled()  # a newer request may have saved its own settings by now
        image.save_settings(settings, precondition)
        return result

    result = await jobs.run(work, memory_to_segment(photo, settings))
    segments = [
        SegmentInfo(label=label, color=hex_colour(colour), share=share)
        for label, (colour, share) in enumerate(zip(result.colors, result.shares, strict=True))
    ]
    return SegmentationInfo(
        settings=settings, segments=segments, notices=result.notices, seconds=result.seconds
    )


@api.put("/settings", status_code=204)
def set_settings(image: ImageDep, precondition: PreconditionDep, settings: Settings) -> None:
    """Make these the photo's current settings, without segmenting it."""
    image.save_settings(settings, precondition)


@api.get("/views/{view}", **PICTURE)
async def get_view(
    library: LibraryDep,
    image: ImageDep,
    jobs: JobsDep,
    settings: QuerySettings,
    view: str,
    segment: int = 0,
    screen: bool = False,
) -> Response:
    """A PNG of outlines, mean, false, alone (one `segment`), grid, pair or labels.

    It uses the photo's current settings, unless the query gives some.
    """
    photo = library.photo(image)

    def work() -> Response:
        if screen:
            return picture(screen_view(photo, settings, view, segment))
        drawn = render(segment_photo(photo, settings), view, segment)
        ending = f"segment-{segment}" if view == "alone" else view
        return download(
            encode(drawn, dpi=library.dpi(image)), image.name, f"{ending}-{file_tag(settings)}.png"
        )

    return await jobs.run(
        work, memory_to_segment(photo, settings, 0 if screen else FULL_SIZE_BYTES)
    )


@api.get("/pieces", **BYTES)
async def get_pieces(
    library: LibraryDep, image: ImageDep, jobs: JobsDep, settings: QuerySettings
) -> Response:
    """For the page: the screen-sized map of connected pieces, as runs.

    Int32s: width, height and the number of runs, then all lengths, all pieces and all labels.
    """
    photo = library.photo(image)

    def work() -> Response:
        result = segment_photo(photo, settings)
        return piece_map(result.screen_pieces, partial(look_up, result.piece_labels))

    return await jobs.run(work, memory_to_segment(photo, settings))


@api.get("/features/{name}", **PICTURE)
async def get_feature_picture(
    library: LibraryDep, image: ImageDep, jobs: JobsDep, name: str
) -> Response:
    """A small picture of what one feature sees."""
    settings = Settings.parse({"features": name, "max_pixels": 60_000})
    photo, feature = library.photo(image), settings.features[0].feature

    def work() -> Response:
        return picture(encode_for_screen(feature_picture(grid_for(photo, settings), feature)))

    return await jobs.run(work, memory_to_segment(photo, settings))
