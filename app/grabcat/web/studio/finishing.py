"""Choosing a background and a finish, and downloading what the selection makes."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel, Field

from grabcat.compose.background import BackgroundField
from grabcat.compose.finish import Finish
from grabcat.imaging.headers import Dpi
from grabcat.imaging.pixels import on_white
from grabcat.imaging.write import SUFFIXES, encode, encode_for_screen
from grabcat.runtime.arrays import Pixels
from grabcat.studio.exports import Export, export, export_detail, memory_to_export
from grabcat.web.core.dependencies import ImageDep, LibraryDep, PreconditionDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import PICTURE, download, picture

api = APIRouter(prefix="/images/{image_id}", tags=["exports"])


class ExportOptions(BaseModel):
    format: Literal["png", "jpg", "webp"] = "png"
    side: int | None = Field(
        None, ge=1, le=100_000, description="The longest side allowed, in pixels."
    )
    crop: bool = Field(False, description="Keep only the box round the subject.")
    screen: bool = Field(False, description="A quick preview, not a download.")

    def respond(self, drawn: Pixels, source_name: str, kind: str, dpi: Dpi | None) -> Response:
        if self.screen:
            flat = self.format == "jpg" and drawn.ndim == 3
            return picture(encode_for_screen(on_white(drawn) if flat else drawn))
        encoded = encode(drawn, SUFFIXES[f".{self.format}"], dpi)
        return download(encoded, source_name, f"{kind}.{self.format}")


class Choices(BaseModel):
    revision: int = Field(description="Increases when one of the three fields below changes.")
    settings: dict[str, Any]
    background: BackgroundField
    finish: Finish


@api.get("/choices")
async def get_choices(image: ImageDep) -> Choices:
    return Choices(
        revision=image.choices_revision,
        settings=image.saved_settings,
        background=image.background,
        finish=image.finish,
    )


@api.put("/background", status_code=204)
def set_background(
    library: LibraryDep,
    image: ImageDep,
    precondition: PreconditionDep,
    background: Annotated[BackgroundField, Body(embed=True)],
) -> None:
    library.background(background)  # raises if the background does not exist
    image.save_background(background, precondition)


@api.put("/finish", status_code=204)
def set_finish(image: ImageDep, precondition: PreconditionDep, finish: Finish) -> None:
    image.save_finish(finish, precondition)


@api.get("/exports/{kind}", **PICTURE)
async def get_export(
    library: LibraryDep,
    image: ImageDep,
    jobs: JobsDep,
    kind: Export,
    options: Annotated[ExportOptions, Query()],
) -> Response:
    """The composite, the transparent cut-out or the mask."""

    def work() -> Response:
        drawn = export(library, image, kind, options.screen, options.side, options.crop)
        return options.respond(drawn, image.name, kind, library.dpi(image))

    return await jobs.run(work, lambda: memory_to_export(library, image, kind, options.screen))


@api.get("/exports/{kind}/detail", **PICTURE)
async def get_export_detail(
    library: LibraryDep,
    image: ImageDep,
    jobs: JobsDep,
    kind: Export,
    part: Annotated[list[Annotated[float, Field(ge=0, le=1)]], Query(min_length=4, max_length=4)],
) -> Response:
    """A `part` of the full-size export at screen size: left, top, right, bottom, from 0 to 1."""
    return await jobs.run(
        lambda: picture(encode_for_screen(export_detail(library, image, kind, part))),
        lambda: memory_to_export(library, image, kind),
    )
