"""The steps that made a selection: which clicks are still active, and how to take one back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from typing import Any, Protocol, cast

import numpy as np
from pydantic import TypeAdapter

from grabcat.imaging.photo import Photo
from grabcat.runtime.arrays import Mask, Pixels
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.errors import InputError, TooLargeError
from grabcat.segmentation.settings import canonical
from grabcat.selection.finders import BEST_FINDER, OFFLINE_FINDER
from grabcat.selection.hints import Hint
from grabcat.selection.operations import Brush, Operation, RefineEdge, SmartClick, Stroke

Step = Mapping[str, Any]  # an operation, as it is stored

# Taking back a click replays the steps after it. This limit keeps the wait short.
MOST_REDONE = 50
_OPERATION: TypeAdapter[Operation] = TypeAdapter(Operation)
_UNBRUSHED = 2  # a brush draws 0 or 1, so 2 marks the pixels that no brush touched
BY_SEGMENTS = ("take", "remove")


class StoredPixels(Protocol):
    def mask_after(self, step: int) -> Mask: ...

    def region_of(self, step: int) -> Mask | None: ...


@dataclass(frozen=True)
class History:
    """The steps of a selection, numbered from 1."""

    steps: tuple[Step, ...] = ()
    clicks: Mapping[int, Hint] = field(default_factory=dict)  # the active clicks, by step number

    def extended(self, steps: Iterable[Step]) -> "History":
        added, clicks = tuple(steps), dict(self.clicks)
        for number, step in enumerate(added, len(self.steps) + 1):
            if _starts_afresh(step):
                clicks.clear()
            if step["action"] == "click":
                clicks[number] = Hint(step["points"], step["keep"])
            elif step["action"] == "forget":
                clicks.pop(step["step"], None)
        return History(self.steps + added, clicks)

    @property
    def nbytes(self) -> int:
        return 2000 * len(self.steps)

    @property
    def bare_guess(self) -> Step | None:
        """The last step, if that is a guess."""
        return self.steps[-1] if self.steps and self.steps[-1]["action"] == "guess" else None

    def resolved(self, click: SmartClick, photo: Photo) -> SmartClick:
        """Return the click with its default model and `replace` filled in.

        After a good guess, a click corrects that guess. After a poor guess, a keep click with the
        learned model replaces it, because the user probably wants only the clicked object.
        """
        model, replace, guess = click.finder(photo), click.replace, self.bare_guess
        if replace is None:
            # Store format 1 did not record the finder. All of its guesses were by colour.
            poor = guess is not None and (
                guess.get("doubtful", False) or guess.get("by", OFFLINE_FINDER) == OFFLINE_FINDER
            )
            replace = poor and click.keep and model == BEST_FINDER and click.view is None
        return click.model_copy(update={"model": model, "replace": replace})

    def sources(self, mask: Mask, stored: StoredPixels) -> tuple[list[Step], list[str]]:
        """Return what made `mask`: one step for each segmentation used, and the other tools' names.

        Segments that were taken and later removed again are not counted.
        """
        found: list[Step] = []
        undecided = np.ones(mask.shape, bool)  # pixels that no later segment step has set
        for number in range(len(self.steps), 0, -1):
            step = self.steps[number - 1]
            if step["action"] in BY_SEGMENTS:
                region = cast(Mask, _region(number, step, stored))
                if step["action"] == "take":
                    counts = (region & undecided & mask).any()
                else:
                    counts = (region & undecided & stored.mask_after(number - 1)).any()
                found += [step] if counts else []
                undecided &= ~region
            elif step["action"] not in ("split", "clear"):
                found.append(step)
            if step["action"] == "invert":
                mask = ~mask
            elif _starts_afresh(step):
                break
        # A removal counts only if it comes after a step that added something.
        steps = list(dropwhile(lambda step: step["action"] == "remove", reversed(found)))
        by_segments = [step for step in steps if step["action"] in BY_SEGMENTS]
        tools = (_tool(step) for step in steps if step["action"] not in BY_SEGMENTS)
        return [*{canonical(one["settings"]): one for one in by_segments}.values()], [
            *dict.fromkeys(tools)
        ]

    def brushed(self, mask: Mask) -> Mask | None:
        """Mark the pixels that are still as a brush left them. None if no stroke is active."""
        marks = self._strokes(Brush, "brush", mask)
        return None if marks is None else np.asarray(marks == mask)

    def refined(self, mask: Mask) -> Mask | None:
        """Mark the pixels that get a wider soft edge. None if no refine stroke is active."""
        marks = self._strokes(RefineEdge, "refine", mask)
        return None if marks is None else np.asarray(marks == 1)

    def _strokes(self, kind: type[Stroke], action: str, mask: Mask) -> Pixels | None:
        standing = takewhile(lambda step: not _starts_afresh(step), reversed(self.steps))
        if not (strokes := [kind(**step) for step in standing if step["action"] == action]):
            return None
        marks = np.full(mask.shape, _UNBRUSHED, np.uint8)
        for stroke in reversed(strokes):
            stroke.draw(marks)
        return marks

    def forgettable(self) -> dict[int, int]:
        """Map each click that can be taken back to the step from which the replay must start.

        Usually that is the click's own step. But the mask stored before it may include an earlier
        click that was taken back afterwards. Then the replay must start at that earlier click.
        """
        starts: dict[int, int] = {}
        unplaced, forgotten, redone = [], set(), 0
        for number in range(len(self.steps), 0, -1):
            step = self.steps[number - 1]
            if step["action"] == "forget":
                forgotten.add(step["step"])
            elif number in forgotten:
                forgotten.remove(number)
            else:
                redone += 1
            if redone > MOST_REDONE:
                break
            if number in self.clicks:
                unplaced.append(number)
            if not forgotten:
                starts |= dict.fromkeys(unplaced, number)
                unplaced = []
        return dict(sorted(starts.items()))

    def mask_without(self, click: int, photo: Photo, stored: StoredPixels) -> Mask:
        if click not in self.clicks:
            raise InputError(f"Step {click} is not a click, or it was already taken back.")
        if not (start := self.forgettable().get(click)):
            raise TooLargeError(
                f"Only clicks among the last {MOST_REDONE} steps can be taken back. "
                "To correct this one, click there again."
            )
        later = dict(enumerate(self.steps[start - 1 :], start))
        skipped = {click, *(step["step"] for step in later.values() if step["action"] == "forget")}
        hints = [hint for number, hint in self.clicks.items() if number < start]
        mask = stored.mask_after(start - 1)
        for number, step in later.items():
            check_cancelled()
            if number in skipped or step["action"] in ("forget", "split"):
                continue
            if (region := _region(number, step, stored)) is not None:
                mask[region] = step["action"] != "remove"
            else:
                fields = {name: value for name, value in step.items() if name != "provenance"}
                _OPERATION.validate_python(fields).apply(mask, photo, hints)
            if number in self.clicks:
                hints.append(self.clicks[number])
        return mask


def plugin_digests(steps: Iterable[Step]) -> list[str]:
    return sorted({one for step in steps for one in step.get("provenance", {}).get("plugins", ())})


def _tool(step: Step) -> str:
    action: str = step["action"]
    return f"guess_{step.get('by', OFFLINE_FINDER)}" if action == "guess" else action


def _starts_afresh(step: Step) -> bool:
    return step["action"] in ("clear", "invert", "guess") or bool(step.get("replace"))


def _region(number: int, step: Step, stored: StoredPixels) -> Mask | None:
    region = stored.region_of(number)
    if region is None and step["action"] in BY_SEGMENTS:
        # Store format 1 kept only the masks. Their difference shows what the step changed.
        return stored.mask_after(number) ^ stored.mask_after(number - 1)
    return region
