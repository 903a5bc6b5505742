"""Reading and changing a photo's selection."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from grabcat.imaging.photo import Photo
from grabcat.imaging.resize import resize_nearest
from grabcat.runtime.arrays import Mask
from grabcat.runtime.cache import Cache
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.errors import ConflictError, InputError, TooLargeError
from grabcat.segmentation.pipeline import memory_to_segment, segment_photo
from grabcat.segmentation.settings import Settings, canonical
from grabcat.selection.finders import FINDERS, OFFLINE_FINDER, finder_for_clicks
from grabcat.selection.guessing import guess_subject, memory_to_guess
from grabcat.selection.history import History, Step
from grabcat.selection.masks import pack_mask, same_masks, unpack_mask
from grabcat.selection.operations import (
    Box,
    Change,
    ChooseSegments,
    ForgetClick,
    GuessSubject,
    SmartClick,
    Split,
    Stroke,
    UndoOrRedo,
)
from grabcat.store.images import StoredImage
from grabcat.store.plugins import keep_plugins
from grabcat.store.revisions import Precondition
from grabcat.store.selections import MOST_STEPS, SELECTION_STEPS, StoredSelection, packed_step
from grabcat.studio.library import Library

_BYTES_PER_PIXEL = 5  # for the mask, the step's region and the segment labels


@dataclass(frozen=True)
class Selection:
    """A photo's selection at one revision."""

    photo: Photo
    stored: StoredSelection
    history: History
    mask: Mask
    new_settings: Settings | None = None  # set if the last change made or undid a split

    @classmethod
    def of(cls, library: Library, image: StoredImage) -> "Selection":
        photo = library.photo(image)
        with image.workspace.database.snapshot():
            stored = StoredSelection.of(image)
            revision, history = photo.cache.peek((photo.name, "history")) or (None, None)
            if history is None or revision != stored.position.revision:
                history = History().extended(stored.operations(1, stored.position.step))
        return cls._remembered(photo, stored, history, unpack_mask(stored.packed, photo.size))

    def check(self, precondition: Precondition) -> "Selection":
        precondition.check(self.stored.position.revision, SELECTION_STEPS.thing)
        return self

    def mask_after(self, step: int) -> Mask:
        return unpack_mask(packed_step(self.stored.image, step, "mask"), self.photo.size)

    def region_of(self, step: int) -> Mask | None:
        packed = packed_step(self.stored.image, step, "region")
        return unpack_mask(packed, self.photo.size) if packed else None

    def changed(self, change: Change, key: str | None) -> "Selection":
        """Store the change and return the new selection. `self.mask` may be overwritten."""
        if isinstance(change, UndoOrRedo):
            return self._moved(-1 if change.action == "undo" else 1, key)
        if self.stored.position.step >= MOST_STEPS:
            raise TooLargeError(
                f"A selection holds {MOST_STEPS:,} steps. Add the photo again to continue."
            )
        mask, region, settings, outcome = self.mask, None, None, {}
        if isinstance(change, SmartClick):
            change = self.history.resolved(change, self.photo)
        if isinstance(change, ForgetClick):
            mask = self.history.mask_without(change.step, self.photo, self)
        elif isinstance(change, GuessSubject):
            mask, by, doubtful, _ = guess_subject(self.photo, change.model)
            outcome = {"by": by, "doubtful": doubtful}
        elif isinstance(change, Split):
            settings = _split_settings(change.model_dump())[1]
            segment_photo(self.photo, settings)  # raises if the segment does not exist
        else:
            region = change.apply(mask, self.photo, list(self.history.clicks.values()))
        packed, step = pack_mask(mask), change.model_dump(mode="json") | outcome
        # Some steps are stored even if they change no pixel. For example, a click affects later
        # clicks, and a stroke affects the soft edge.
        always_counts = isinstance(change, SmartClick | Stroke | ForgetClick | Split)
        new_verdict = bool(outcome) and step != self.history.bare_guess
        if not (always_counts or new_verdict) and same_masks(packed, self.stored.packed):
            return self
        check_cancelled()
        if isinstance(change, ChooseSegments) and change.settings:
            database = self.stored.image.workspace.database
            step["provenance"] = keep_plugins(database, change.settings.plugins).model_dump()
        packed_region = None if region is None else pack_mask(region)
        stored = self.stored.push(step, packed, packed_region, key, settings)
        return self._remembered(self.photo, stored, self.history.extended([step]), mask, settings)

    def preview(self, click: SmartClick) -> Mask:
        """The pixels that a click would change, at screen size. `self.mask` is overwritten."""
        click, size = self.history.resolved(click, self.photo), self.photo.screen_size
        before = resize_nearest(self.mask, size).copy()
        click.apply(self.mask, self.photo, list(self.history.clicks.values()))
        after = resize_nearest(self.mask, size)
        return after if click.replace else after ^ before

    def _moved(self, direction: Literal[-1, 1], key: str | None) -> "Selection":
        """Undo or redo one step.

        Changing the settings drops all splits, so a split that was made under other settings is
        skipped.
        """
        _, step, last = self.stored.position
        shown, settings = canonical(self.stored.image.saved_settings), None
        while 0 <= step + direction <= last:
            number = max(step, step + direction)
            [operation] = self.stored.operations(number, number)
            step += direction
            if operation["action"] != "split":
                break
            with suppress(InputError):  # the split's plugin is no longer loaded
                old, new = _split_settings(operation)[::direction]
                if old.canonical() == shown:
                    settings = new
                    break
        if step == self.stored.position.step:
            return self
        redone = self.stored.operations(len(self.history.steps) + 1, step)
        kept = self.history if direction > 0 else History().extended(self.history.steps[:step])
        stored = self.stored.move_to(step, key, settings)
        mask = unpack_mask(stored.packed, self.photo.size)
        return self._remembered(self.photo, stored, kept.extended(redone), mask, settings)

    @classmethod
    def _remembered(
        cls,
        photo: Photo,
        stored: StoredSelection,
        history: History,
        mask: Mask,
        settings: Settings | None = None,
    ) -> "Selection":
        """The history is cached, so that a click does not read every step before it."""
        photo.cache.put((photo.name, "history"), (stored.position.revision, history))
        return cls(photo, stored, history, mask, settings)


def change_selection(
    library: Library, image: StoredImage, change: Change, precondition: Precondition
) -> Selection:
    """Apply a change. If it names no revision, it is retried after a conflicting change."""
    while True:
        try:
            return (
                Selection.of(library, image).check(precondition).changed(change, precondition.key)
            )
        except ConflictError:
            if precondition.revision is not None:
                raise
            check_cancelled()


def with_settings(change: Change, image: StoredImage) -> Change:
    """Fill in the photo's current settings if the change needs settings and has none."""
    if isinstance(change, ChooseSegments | Split) and not change.settings:
        return change.model_copy(update={"settings": image.settings})
    return change


def memory_to_change(photo: Photo, change: Change) -> int:
    memory = _BYTES_PER_PIXEL * photo.size.pixels
    if isinstance(change, UndoOrRedo):
        return memory
    if isinstance(change, ChooseSegments | Split) and change.settings:
        settings = (
            _split_settings(change.model_dump())[1]
            if isinstance(change, Split)
            else change.settings
        )
        return memory + memory_to_segment(photo, settings)
    memory += photo.memory()
    if isinstance(change, GuessSubject):
        return memory + memory_to_guess(photo, change.model)
    if isinstance(change, Box):  # a crop of the photo cannot use the photo's cache
        return memory + memory_to_guess(replace(photo, cache=Cache()))
    if isinstance(change, SmartClick):
        return memory + FINDERS[change.finder(photo)].memory_to_prepare(photo)
    if isinstance(change, ForgetClick):  # the clicks to be redone may be of any kind
        usable = {OFFLINE_FINDER, finder_for_clicks(photo.models)}
        return memory + max(FINDERS[name].memory_to_prepare(photo) for name in usable)
    return memory


def _split_settings(split: Step) -> tuple[Settings, Settings]:
    """The settings before the split and after it."""
    before = split["settings"]
    after = {**before, "split": [*before["split"], split["segment"]]}
    return Settings.parse(before), Settings.parse(after)
