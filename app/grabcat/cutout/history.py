"""Reading a selection's list of steps: which clicks stand, and redoing it without one of them."""

import time
from collections.abc import Callable, Mapping
from typing import Any, Literal

from pydantic import TypeAdapter

from grabcat.cutout.operations import BaseOperation, Operation, SmartClick
from grabcat.cutout.selector import Hint
from grabcat.imaging.photo import Photo
from grabcat.runtime.arrays import Mask
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.errors import InputError, TooLargeError

Steps = Mapping[int, Mapping[str, Any]]  # each operation as JSON, by its number from 1

_OPERATION: TypeAdapter[Operation] = TypeAdapter(Operation)
_MOST_REPLAY_SECONDS = 20
_FRESH_STARTS = ("clear", "invert", "guess")


class ForgetClick(BaseOperation):
    """Redo the selection as if one click or stroke had not been made."""

    action: Literal["forget"]
    step: int


def standing_hints(steps: Steps) -> dict[int, Hint]:
    hints: dict[int, Hint] = {}
    for number, step in steps.items():
        if step["action"] == "click":
            if step.get("replace"):
                hints.clear()
            hints[number] = Hint([(x, y) for x, y in step["points"]], step["keep"])
        elif step["action"] == "forget":
            hints.pop(step["step"], None)
        elif step["action"] in _FRESH_STARTS:
            hints.clear()
    return hints


def resolved(click: SmartClick, steps: Steps) -> SmartClick:
    """Someone who points the learned model at a thing wants that, and not also what was guessed."""
    if click.replace is not None:
        return click
    guessed = bool(steps) and steps[max(steps)]["action"] == "guess"
    replace = guessed and click.keep and click.model == "learned"
    return click.model_copy(update={"replace": replace})


def mask_without(click: int, steps: Steps, photo: Photo, mask_after: Callable[[int], Mask]) -> Mask:
    """Replay the steps from the first forgotten click, whose effect later masks still hold."""
    if click not in standing_hints(steps):
        raise InputError(f"Step {click} is not a click that still stands.")
    forgettings = {
        number: step["step"] for number, step in steps.items() if step["action"] == "forget"
    }
    fresh = max(
        (number for number, step in steps.items() if step["action"] in _FRESH_STARTS), default=0
    )
    first = min(number for number in (click, *forgettings.values()) if number > fresh)
    skipped = {click, *forgettings, *forgettings.values()}
    mask, deadline = mask_after(first - 1), time.monotonic() + _MOST_REPLAY_SECONDS
    done: dict[int, Mapping[str, Any]] = {}
    for number, step in steps.items():
        if number in skipped:
            continue
        if number > first:
            check_cancelled()
            if time.monotonic() > deadline:
                raise TooLargeError("Too much came after that click to redo it all. Click over it.")
            _OPERATION.validate_python(step).apply(mask, photo, list(standing_hints(done).values()))
        done[number] = step
    return mask
