"""Wrappers that make the public functions' pictures show in a notebook.

GrabCat's own code calls the unwrapped functions.
"""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from grabcat.compose import composite as composing
from grabcat.imaging.inline import inline
from grabcat.matting import matte as matting
from grabcat.runtime.arrays import Pixels
from grabcat.samples.catalogue import find_sample
from grabcat.studio import cut_out as cutting

Arguments = ParamSpec("Arguments")


def _shown(function: Callable[Arguments, Pixels]) -> Callable[Arguments, Pixels]:
    @wraps(function, assigned=("__name__", "__qualname__", "__doc__", "__annotations__"))
    def shown(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Pixels:
        return inline(function(*arguments, **keywords))

    return shown


composite = _shown(composing.composite)
cut_out = _shown(cutting.cut_out)
matte = _shown(matting.matte)


def sample(name: str) -> Pixels:
    """One of the pictures that come with GrabCat, such as cat, coffee, rocket or beach."""
    found = find_sample(name)
    return inline(found.draw(found.size))
