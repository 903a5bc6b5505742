"""Reading and changing a photo's selection."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import resize_nearest
from grabcat.runtime.arrays import Mask
from grabcat.segmentation.settings import Settings
from grabcat.selection.operations import (
    Change,
    SmartClick,
)
from grabcat.store.selections import has_begun
from grabcat.studio.selecting import Selection, change_selection, memory_to_change, with_settings
from grabcat.web.core.dependencies import ImageDep, LibraryDep, PreconditionDep
from grabcat.web.core.jobs import JobsDep
from grabcat.web.core.responses import run_starts

api = APIRouter(prefix="/images/{image_id}/selection", tags=["selection"])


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


class GuessInfo(BaseModel):
    by: str = Field("colour", description="A model's name, `transparency` or `ground`.")
    doubtful: bool = Field(False, description="The guess may be wrong, or no subject is clear.")


class SelectionInfo(BaseModel):
    revision: int
    pixels: int = Field(description="How many of the photo's pixels are selected.")
    can_undo: bool
    can_redo: bool
    begun: bool = Field(description="Whether anything has ever been selected or cleared.")
    clicks: list[StandingClick] = Field(description="The clicks that `forget` can undo.")
    guess: GuessInfo | None = Field(description="Set until the guessed selection is edited.")
    settings: Settings | None = Field(
        None,
        description="The photo's settings, if a split has just been made or undone.",
        exclude_if=lambda settings: settings is None,
    )
    screen: ScreenMask | None = Field(None, exclude_if=lambda screen: screen is None)

    @classmethod
    def of(cls, selection: Selection, screen: bool) -> "SelectionInfo":
        history, (revision, step, last) = selection.history, selection.stored.position
        clicks = {number: history.clicks[number] for number in history.forgettable()}
        return cls(
            revision=revision,
            pixels=int(np.count_nonzero(selection.mask)),
            can_undo=step > 0,
            can_redo=step < last,
            begun=has_begun(selection.stored.image),
            clicks=[
                StandingClick(step=number, point=hint.points[0], keep=hint.keep)
                for number, hint in clicks.items()
            ],
            guess=GuessInfo(**history.bare_guess) if history.bare_guess else None,
            settings=selection.new_settings,
            screen=ScreenMask.of(selection.mask, selection.photo.screen_size) if screen else None,
        )


@api.get("")
async def get_selection(
    library: LibraryDep, image: ImageDep, jobs: JobsDep, screen: bool = False
) -> SelectionInfo:
    return await jobs.run(
        lambda: SelectionInfo.of(Selection.of(library, image), screen), image.size.pixels
    )


@api.post("")
async def post_change(
    library: LibraryDep,
    image: ImageDep,
    jobs: JobsDep,
    precondition: PreconditionDep,
    change: Annotated[Change, Body(discriminator="action")],
    screen: bool = False,
) -> SelectionInfo:
    """Add a step, undo or redo."""
    change = with_settings(change, image)

    def work() -> SelectionInfo:
        selection = precondition.once(
            library.workspace.database,
            lambda: change_selection(library, image, change, precondition),
            lambda _: Selection.of(library, image),
        )
        return SelectionInfo.of(selection, screen)

    return await jobs.edit(work, memory_to_change(library.photo(image), change))


@api.post("/preview")
async def preview_click(
    library: LibraryDep, image: ImageDep, jobs: JobsDep, click: SmartClick
) -> ScreenMask:
    """What a click would add or remove. Nothing is stored."""
    photo = library.photo(image)
    return await jobs.run(
        lambda: ScreenMask.of(Selection.of(library, image).preview(click), photo.screen_size),
        memory_to_change(photo, click),
    )
