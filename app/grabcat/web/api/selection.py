"""Reading and changing a photo's selection."""

from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from grabcat.cutout.history import ForgetClick, resolved, standing_hints
from grabcat.cutout.operations import BaseOperation, ChooseSegments, Operation, SmartClick
from grabcat.imaging.photo import Photo
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest
from grabcat.runtime.arrays import Mask
from grabcat.segmentation.settings import Settings
from grabcat.store.selections import Selection
from grabcat.web.api.learned import memory_to_encode
from grabcat.web.dependencies import OwnImage
from grabcat.web.jobs import Jobs, memory_for
from grabcat.web.responses import run_starts

router = APIRouter(prefix="/images/{image_id}/selection", tags=["selection"])


class UndoOrRedo(BaseOperation):
    action: Literal["undo", "redo"]


class ScreenMask(BaseModel):
    width: int
    height: int
    runs: list[int] = Field(description="Lengths, row by row: unselected, selected, unselected...")

    @classmethod
    def of(cls, mask: Mask, size: Size) -> "ScreenMask":
        small = resize_nearest(mask, size)
        runs = np.diff(run_starts(small), append=small.size).tolist()
        return cls(width=size.width, height=size.height, runs=[0] * int(small[0, 0]) + runs)


class StandingClick(BaseModel):
    step: int
    point: tuple[int, int]
    keep: bool


class SelectionInfo(BaseModel):
    revision: int
    pixels: int = Field(description="How many of the photo's pixels are selected.")
    can_undo: bool
    can_redo: bool
    clicks: list[StandingClick] = Field(description="Those that `forget` can take back.")
    screen: ScreenMask | None = Field(None, exclude_if=lambda screen: screen is None)

    @classmethod
    def of(cls, selection: Selection, mask: Mask, screen: bool) -> "SelectionInfo":
        hints = standing_hints(selection.history())
        info = cls(
            revision=selection.revision,
            pixels=int(np.count_nonzero(mask)),
            can_undo=selection.step > 0,
            can_redo=selection.step < selection.steps,
            clicks=[
                StandingClick(step=step, point=hint.points[0], keep=hint.keep)
                for step, hint in hints.items()
            ],
        )
        if screen:
            info.screen = ScreenMask.of(mask, selection.image.photo.screen_size)
        return info


@router.get("")
async def get_selection(image: OwnImage, jobs: Jobs, screen: bool = False) -> SelectionInfo:
    def work() -> SelectionInfo:
        selection = Selection.of(image)
        return SelectionInfo.of(selection, selection.mask(), screen)

    return await jobs.heavy(work, image.size.pixels)


@router.post("")
async def change_selection(
    image: OwnImage,
    jobs: Jobs,
    change: Annotated[Operation | ForgetClick | UndoOrRedo, Body(discriminator="action")],
    revision: int | None = None,
    screen: bool = False,
) -> SelectionInfo:
    """Add a step, undo or redo. With `revision`, answers 409 if the selection has moved on."""
    settings = None
    if isinstance(change, ChooseSegments):
        settings = change.settings or image.settings
        change = change.model_copy(update={"settings": settings})

    def work() -> SelectionInfo:
        selection = Selection.of(image).expect(revision)
        if not isinstance(change, UndoOrRedo):
            return SelectionInfo.of(*selection.apply(change), screen)
        selection = selection.move(-1 if change.action == "undo" else 1)
        return SelectionInfo.of(selection, selection.mask(), screen)

    return await jobs.edit(work, _memory_to_change(image.photo, change, settings))


@router.post("/preview")
async def preview_click(image: OwnImage, jobs: Jobs, click: SmartClick) -> ScreenMask:
    """What a click would add or remove. Nothing is stored."""

    def work() -> ScreenMask:
        selection, size = Selection.of(image), image.photo.screen_size
        history, mask = selection.history(), selection.mask()
        step, before = resolved(click, history), resize_nearest(mask, size).copy()
        step.apply(mask, image.photo, list(standing_hints(history).values()))
        after = resize_nearest(mask, size)
        return ScreenMask.of(after if step.replace else after ^ before, size)

    return await jobs.heavy(work, _memory_to_change(image.photo, click))


def _memory_to_change(photo: Photo, change: object, settings: Settings | None = None) -> int:
    learned = isinstance(change, SmartClick) and change.model == "learned"
    return memory_for(photo, settings) + 5 * photo.size.pixels + learned * memory_to_encode(photo)
