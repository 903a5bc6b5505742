"""Compiling the lab's kernels before a class needs them."""

from grabcat.lab.inputs import named_subject
from grabcat.lab.runs import run_steps
from grabcat.lab.setup import Setup
from grabcat.runtime.cache import Cache


def warm_up_lab(cache: Cache) -> None:
    """Make the opening run, which also leaves its scene in `cache`."""
    run_steps(named_subject(Setup(), cache, visitor=""), Setup())
