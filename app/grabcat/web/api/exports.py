"""Choosing a background, and downloading what the selection makes."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response

from grabcat.imaging.write import SUFFIXES, encode, encode_for_screen
from grabcat.store.backgrounds import Background, save_background
from grabcat.store.exports import Export, export
from grabcat.web.dependencies import OwnImage
from grabcat.web.jobs import Jobs, memory_for
from grabcat.web.responses import PICTURE, download, picture

router = APIRouter(prefix="/images/{image_id}", tags=["exports"])


@router.put("/background", status_code=204)
def set_background(image: OwnImage, background: Annotated[Background, Body(embed=True)]) -> None:
    save_background(image, background)


@router.get("/exports/{kind}", **PICTURE)
async def get_export(
    image: OwnImage,
    jobs: Jobs,
    kind: Export,
    format: Literal["png", "jpg", "webp"] = "png",
    screen: bool = False,
) -> Response:
    """The composite, the transparent cut-out or the mask, at the photo's full size."""

    def work() -> Response:
        drawn = export(image, kind, screen)
        if screen:
            return picture(encode_for_screen(drawn))
        return download(encode(drawn, SUFFIXES[f".{format}"]), image.name, f"{kind}.{format}")

    return await jobs.heavy(work, memory_for(image.photo, full_size=not screen))
