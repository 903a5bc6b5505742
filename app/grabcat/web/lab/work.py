"""Finding the input that a request names, and queueing work on it."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends
from fastapi.concurrency import run_in_threadpool

from grabcat.clustering.hac import QUADRATIC_LINKAGES
from grabcat.lab.dataset import MOST_POINTS
from grabcat.lab.inputs import Subject, named_subject
from grabcat.lab.merges import merges_of
from grabcat.lab.setup import Setup, Source
from grabcat.store.folder import Workspace
from grabcat.store.sharing import viewable_image
from grabcat.web.dependencies import Own
from grabcat.web.jobs import JobRunner, Jobs, Result, memory_for

PHOTO_PREFIX = "photo-"

_DATASET_BYTES = 60 * 2**20
_MATRIX_BYTES = 4 * MOST_POINTS**2  # about half of the distances are held at once


class LabWork:
    def __init__(self, workspace: Workspace, jobs: JobRunner) -> None:
        self.workspace, self._jobs = workspace, jobs

    def subject(self, source: Source) -> Subject:
        if not source.input.startswith(PHOTO_PREFIX):
            return named_subject(source, self.workspace.store.cache, self.workspace.id)
        image = viewable_image(self.workspace, source.input.removeprefix(PHOTO_PREFIX))
        return Subject.of_photo(image.name, image.photo, source.position)

    async def quick(self, source: Source, work: Callable[[Subject], Result]) -> Result:
        """For one run on the few points."""
        subject = await self._prepared(source)
        return await self._jobs.quick(lambda: work(subject))

    async def heavy(
        self, source: Source, work: Callable[[Subject], Result], full_size: bool = False
    ) -> Result:
        """For many runs at once, or for work on the photo itself."""
        subject = await self._prepared(source)
        memory = memory_for(subject.picture, full_size=True) if full_size else 0
        return await self._jobs.heavy(lambda: work(subject), memory)

    async def _prepared(self, source: Source) -> Subject:
        """Finding a picture's points and their tree is heavy, but done only once."""
        subject = await run_in_threadpool(self.subject, source)
        if not subject.photo:
            return subject
        if not subject.has(("data",)):
            await self._jobs.heavy(lambda: subject.data, memory_for(subject.photo) + _DATASET_BYTES)
        linkage = source.linkage if isinstance(source, Setup) and source.method == "hac" else None
        if linkage and not subject.has(("merges", linkage)):
            memory = _DATASET_BYTES + _MATRIX_BYTES * (linkage in QUADRATIC_LINKAGES)
            await self._jobs.heavy(lambda: merges_of(subject, linkage), memory)
        return subject


async def _lab_work(workspace: Own, jobs: Jobs) -> LabWork:
    return LabWork(workspace, jobs)


Lab = Annotated[LabWork, Depends(_lab_work)]
