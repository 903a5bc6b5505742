"""Choosing a background and a finish, and downloading what the selection makes."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel, Field

from grabcat.cutout.finish import Finish
from grabcat.imaging.write import SUFFIXES, encode, encode_for_screen
from grabcat.runtime.arrays import Pixels
from grabcat.store.backgrounds import Background, save_background
from grabcat.store.exports import Export, export
from grabcat.web.dependencies import OwnImage
from grabcat.web.jobs import COMPOSITING_MEMORY, Jobs, memory_for
from grabcat.web.responses import PICTURE, download, picture

router = APIRouter(prefix="/images/{image_id}", tags=["exports"])


class ExportOptions(BaseModel):
    format: Literal["png", "jpg", "webp"] = "png"
    side: int | None = Field(None, ge=1, le=100_000, description="The longer side, at most.")
    crop: bool = Field(False, description="Keep only the box round the subject.")
    screen: bool = Field(False, description="A quick preview, not a download.")

    def respond(self, drawn: Pixels, source_name: str, kind: str) -> Response:
        if self.screen:
            return picture(encode_for_screen(drawn))
        encoded = encode(drawn, SUFFIXES[f".{self.format}"])
        return download(encoded, source_name, f"{kind}.{self.format}")


@router.put("/background", status_code=204)
def set_background(image: OwnImage, background: Annotated[Background, Body(embed=True)]) -> None:
    save_background(image, background)


@router.put("/finish", status_code=204)
def set_finish(image: OwnImage, finish: Finish) -> None:
    image.save_finish(finish)


@router.get("/exports/{kind}", **PICTURE)
async def get_export(
    image: OwnImage, jobs: Jobs, kind: Export, options: Annotated[ExportOptions, Query()]
) -> Response:
    """The composite, the transparent cut-out or the mask."""

    def work() -> Response:
        drawn = export(image, kind, options.screen, options.side, options.crop)
        return options.respond(drawn, image.name, kind)

    memory = memory_for(image.photo, full_size=not options.screen)
    return await jobs.heavy(work, memory + COMPOSITING_MEMORY * (not options.screen))
