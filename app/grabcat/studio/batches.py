"""Cutting out a batch in the background, and packing its pictures."""

import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from grabcat.imaging.folders import safe_stem, unique_names
from grabcat.imaging.write import SUFFIXES, encode
from grabcat.runtime.cancel import Cancelled
from grabcat.runtime.errors import ConflictError, GrabCatError
from grabcat.runtime.scheduler import Priority, Scheduler
from grabcat.selection.finders import OFFLINE_FINDER
from grabcat.selection.operations import GuessSubject
from grabcat.store.batches import Batch
from grabcat.store.images import StoredImage
from grabcat.store.revisions import Precondition
from grabcat.store.selections import Progress, has_begun, progress_of_all, selection_revision
from grabcat.studio.exports import Export, export, memory_to_export
from grabcat.studio.library import Library
from grabcat.studio.selecting import change_selection, memory_to_change

State = Literal["failed", "doubtful", "by colour", "done", "corrected", "waiting"]

_GUESS = GuessSubject(action="guess")
_AT_ONCE = 2  # how many pictures are made in parallel for a zip


class Item(NamedTuple):
    photo: StoredImage
    state: State
    revision: int  # of its selection
    problem: str | None


class BatchCutter:
    """Cuts out a batch's photos in the background.

    Its state can safely be lost, because each request for a batch starts the photos that are still
    waiting.
    """

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._lock = threading.Lock()
        self._under_way: set[str] = set()
        self._problems: dict[str, str] = {}

    def items(self, batch: Batch) -> list[Item]:
        """List the batch's photos, with the failed and doubtful ones first."""
        progress, items = progress_of_all(batch.workspace), []
        for photo in batch.photos:
            if made := progress.get(photo.id):
                problem = None if made.begun else self._problems.get(photo.id)
                items.append(
                    Item(photo, "failed" if problem else _state(made), made.revision, problem)
                )
        return sorted(items, key=lambda item: item.state not in ("failed", "doubtful"))

    def begin(self, library: Library, photo: StoredImage) -> None:
        with self._lock:
            if photo.id in self._under_way:
                return
            self._under_way.add(photo.id)
        memory = memory_to_change(library.photo(photo), _GUESS)
        work = partial(_guess_if_new, library, photo)
        job = self._scheduler.submit(work, library.workspace.id, memory, Priority.BATCH)
        job.add_done_callback(partial(self._ended, photo.id))

    def pictures(
        self, library: Library, batch: Batch, kind: Export, suffix: str
    ) -> Iterator[tuple[str, bytes]]:
        """Yield each picture's file name and content. A last text file lists any failures."""

        def make(photo: StoredImage) -> bytes:
            _guess_if_new(library, photo)
            return encode(
                export(library, photo, kind), SUFFIXES[suffix], library.dpi(photo)
            ).content

        def submit(photo: StoredImage) -> Future[bytes]:
            memory = memory_to_export(library, photo, kind)
            return self._scheduler.submit(partial(make, photo), library.workspace.id, memory)

        given = (PurePosixPath(safe_stem(photo.name) + suffix) for photo in batch.photos)
        names = unique_names(given, suffix)
        jobs, problems = deque(map(submit, batch.photos[:_AT_ONCE])), []
        for number, (photo, name) in enumerate(zip(batch.photos, names, strict=True)):
            try:
                yield str(name), jobs.popleft().result()
            except GrabCatError as error:
                problems.append(f"{photo.name}: {error}\n")
            jobs.extend(map(submit, batch.photos[number + _AT_ONCE : number + _AT_ONCE + 1]))
        if problems:
            yield "left out.txt", "".join(problems).encode()

    def _ended(self, photo_id: str, job: Future[None]) -> None:
        error = job.exception()
        if error and not isinstance(error, Cancelled):
            known = isinstance(error, GrabCatError)
            self._problems[photo_id] = str(error) if known else "It could not be cut out."
        with self._lock:
            self._under_way.discard(photo_id)


def _guess_if_new(library: Library, photo: StoredImage) -> None:
    """Guess the subject, unless the user has already edited the selection."""
    revision = selection_revision(photo)
    if not has_begun(photo):
        with suppress(ConflictError):
            change_selection(library, photo, _GUESS, Precondition(revision))


def _state(progress: Progress) -> State:
    step = progress.last_step
    if not progress.begun:
        return "waiting"
    if step.get("action") != "guess":
        return "corrected"
    if step.get("doubtful"):
        return "doubtful"
    return "by colour" if step.get("by") == OFFLINE_FINDER else "done"
