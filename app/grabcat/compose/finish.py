"""The options for finishing a cut-out, and building a scene from one photo with them."""

from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from grabcat.compose.background import BLUR
from grabcat.compose.canvas import ROUND_THE_SUBJECT, Canvas, checked_canvas
from grabcat.compose.composite import composite
from grabcat.compose.effects import blurred_without, light_of, with_outline
from grabcat.compose.placing import (
    Bounds,
    Box,
    centred,
    fitted,
    head_and_shoulders,
    in_place,
    moved,
)
from grabcat.compose.scene import FITTED_SHARE, Layer, Placement, Scene, box_round, largest_canvas
from grabcat.imaging.pixels import Size
from grabcat.matting.matte import matte
from grabcat.runtime.arrays import Mask, Pixels

Shift = Annotated[float, Field(ge=-2, le=2)]

_USUAL_MARGIN = 0.1
_CROPPED_MARGIN = 0.02


def _checked_canvas(text: str) -> str:
    return text if text == ROUND_THE_SUBJECT else checked_canvas(text)


class Finish(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    edges: Literal["soft", "hard"] = Field("soft", description="Matted, or exactly the mask.")
    frame: Literal["background", "photo"] = Field(
        "background",
        description="Whether the result has the shape of the background picture or of the photo.",
    )
    canvas: Annotated[str, AfterValidator(_checked_canvas)] | None = Field(
        None,
        description="A size such as 1000x800, a shape such as 4:5, or `subject` to crop to it.",
    )
    margin: float | None = Field(
        None, ge=0, le=0.45, description="The empty border, as a share of the width and height."
    )
    portrait: bool = Field(False, description="Frame the head and shoulders, not all the subject.")
    round: bool = Field(False, description="Cut the picture to a circle or an ellipse.")
    shadow: bool = Field(False, description="Put a soft shadow under the subject.")
    outline: float = Field(
        0, ge=0, le=0.15, description="Its width, as a share of the subject's longer side."
    )
    outline_colour: str = Field(
        "#ffffff", pattern="^#[0-9a-fA-F]{6}$", description="White if left out."
    )
    zoom: float = Field(
        1, ge=0.1, le=4, description="Scales the subject about the canvas's middle."
    )
    shift: tuple[Shift, Shift] = Field((0, 0), description="Moves it, by shares of the canvas.")

    @property
    def lays_out(self) -> bool:
        """Whether any option is set that changes the picture even when it has no background."""
        return self != Finish(edges=self.edges, frame=self.frame)

    def cut(
        self, pixels: Pixels, mask: Mask, brushed: Mask | None = None, refined: Mask | None = None
    ) -> Pixels:
        """Return the RGBA cut-out. `brushed` pixels keep a hard edge, unless they are `refined`."""
        if self.edges == "hard":
            return composite(pixels, mask)
        cutout = matte(pixels, mask, refined)
        if brushed is not None and refined is not None:
            brushed = brushed & ~refined
        if brushed is not None and brushed.any():
            box = box_round(brushed.view(np.uint8))
            np.copyto(cutout[box], composite(pixels[box], mask[box]), where=brushed[box][..., None])
        return cutout

    def stage(
        self, pixels: Pixels, cutout: Pixels, subject: Bounds, background: Pixels | str | None
    ) -> Scene:
        """Build the scene. `background` is a picture, a colour, BLUR (the photo's own) or None."""
        photo, box = Size.of(pixels), box_round(cutout[..., 3])
        picture = None if isinstance(background, str | None) else Size.of(background)
        canvas, sprite = self._canvas(photo, picture), cutout[box]
        if isinstance(background, str) and background == BLUR:
            background = blurred_without(pixels, cutout)
        if not sprite.size or not subject.tall:
            return Scene(canvas, background, [], self.round)
        if self.outline:
            share = self.outline * subject.longer_side
            rim = max(1, round(share * photo.height))
            sprite, subject = with_outline(sprite, rim, self.outline_colour), subject.grown(share)
            box = (
                slice(box[0].start - rim, box[0].stop + rim),
                slice(box[1].start - rim, box[1].stop + rim),
            )
        if self.canvas == ROUND_THE_SUBJECT:
            canvas = Canvas(Size(*(round(side / self._filled) for side in Size.of(sprite))), True)
            placement = Placement(x=0.5, y=0.5, height=len(sprite) / canvas.frame.height)
        else:
            placement = self._placement(box, photo, subject, canvas.frame, self._refits(picture))
        placement = moved(placement, self.zoom, self.shift)
        layer = Layer(
            sprite, light_of(pixels), placement.model_copy(update={"shadow": self.shadow})
        )
        return Scene(canvas, background, [layer], self.round)

    def largest(self, photo: Size, picture: Size | None) -> Size:
        """Estimate the scene's largest size. `picture` is the background's size, if it has one."""
        canvas = self._canvas(photo, picture)
        if self.canvas == ROUND_THE_SUBJECT:
            return Size(*(round(side * (1 + 2 * self.outline) / self._filled) for side in photo))
        share = self._filled if self._centres else FITTED_SHARE
        return largest_canvas(photo, canvas, share * min(self.zoom, 1))

    def _refits(self, picture: Size | None) -> bool:
        return picture is not None and self.frame == "background"

    def _canvas(self, photo: Size, picture: Size | None) -> Canvas:
        if self.canvas and self.canvas != ROUND_THE_SUBJECT:
            return Canvas.parse(self.canvas)
        return Canvas(picture, False) if picture and self._refits(picture) else Canvas(photo, True)

    @property
    def _centres(self) -> bool:
        return self.canvas is not None or self.margin is not None

    @property
    def _filled(self) -> float:
        """The share of the canvas's width or height that is left between the two margins."""
        usual = _CROPPED_MARGIN if self.canvas == ROUND_THE_SUBJECT else _USUAL_MARGIN
        return 1 - 2 * (usual if self.margin is None else self.margin)

    def _placement(
        self, box: Box, photo: Size, subject: Bounds, frame: Size, refits: bool
    ) -> Placement:
        if self.portrait:
            return head_and_shoulders(box, photo, subject, frame)
        if self._centres:
            return centred(box, photo, subject, frame, self._filled)
        return fitted(box, photo, subject, frame) if refits else in_place(box, photo)


class Look(NamedTuple):
    """A named preset of a finish and a background."""

    title: str
    finish: Finish
    background: str | None  # a colour


LOOKS = {
    "plain": Look("Plain", Finish(), None),
    "product": Look("Product", Finish(canvas="1:1"), "#ffffff"),
    "sticker": Look("Sticker", Finish(canvas=ROUND_THE_SUBJECT, outline=0.035), None),
    "profile": Look("Profile", Finish(canvas="1:1", portrait=True, round=True), "#cfe0f2"),
}
