"""From one photo and its mask to a scene."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from grabcat.compose.background import BLUR
from grabcat.compose.composite import composite
from grabcat.compose.effects import blurred_without, light_of
from grabcat.compose.scene import Layer, Outline, Scene, box_round, fitted, in_place
from grabcat.imaging.pixels import Size
from grabcat.matting.matte import matte
from grabcat.runtime.arrays import Mask, Pixels


class Finish(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    edges: Literal["soft", "hard"] = Field("soft", description="Matted, or exactly the mask.")
    frame: Literal["background", "photo"] = Field(
        "background",
        description="On a picture: take its shape and fit the subject in, or keep the photo's.",
    )

    def cut(
        self, pixels: Pixels, mask: Mask, brushed: Mask | None = None, refined: Mask | None = None
    ) -> Pixels:
        """What is `brushed` stays exactly as the mask has it, unless it is also to be `refined`."""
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
        self, pixels: Pixels, cutout: Pixels, subject: Outline, background: Pixels | str | None
    ) -> Scene:
        """`background` is a picture, a colour, BLUR for the photo's own, or None."""
        photo, box = Size.of(pixels), box_round(cutout[..., 3])
        frame, refit = photo, False
        if self.frame == "background" and not isinstance(background, str | None):
            frame, refit = Size.of(background), True
        if isinstance(background, str) and background == BLUR:
            background = blurred_without(pixels, cutout)
        if not cutout[box].size:
            return Scene(frame, background, [])
        placement = fitted(box, photo, subject, frame) if refit else in_place(box, photo)
        return Scene(frame, background, [Layer(cutout[box], light_of(pixels), placement)])
