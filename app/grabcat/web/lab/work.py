"""Finding the input that a request names, and queueing work on it."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends
from fastapi.concurrency import run_in_threadpool

from grabcat.clustering.hac import QUADRATIC_LINKAGES
from grabcat.imaging.photo import FULL_SIZE_BYTES
from grabcat.lab.inputs import LabInput, named_input
from grabcat.lab.merges import merges_of
from grabcat.lab.points import MOST_POINTS
from grabcat.lab.setup import Source
from grabcat.runtime.cache import Value
from grabcat.store.sharing import viewable_image
from grabcat.studio.library import Library
from grabcat.web.core.dependencies import LibraryDep
from grabcat.web.core.jobs import JobRunner, JobsDep

PHOTO_PREFIX = "photo-"

_POINTS_BYTES = 60 * 2**20
MATRIX_BYTES = 4 * MOST_POINTS**2  # about half of the distances are held at once


class LabWork:
    def __init__(self, library: Library, jobs: JobRunner) -> None:
        self.workspace, self._library, self._jobs = library.workspace, library, jobs

    def lab_input(self, source: Source) -> LabInput:
        if not source.input.startswith(PHOTO_PREFIX):
            return named_input(source, self._library.cache, self.workspace.id)
        image = viewable_image(self.workspace, source.input.removeprefix(PHOTO_PREFIX))
        photo, dpi = self._library.photo(image), self._library.dpi(image)
        return LabInput.of_photo(image.name, photo, source, dpi)

    async def quick(self, source: Source, work: Callable[[LabInput], Value]) -> Value:
        """For one run on the few points."""
        lab_input = await self.prepared(source)
        return await self._jobs.quick(lambda: work(lab_input))

    async def run(
        self, source: Source, work: Callable[[LabInput], Value], full_size: bool = False
    ) -> Value:
        """For many runs at once, or for work on the photo itself."""
        lab_input = await self.prepared(source)
        memory = lab_input.picture.memory(FULL_SIZE_BYTES) if full_size else 0
        return await self._jobs.run(lambda: work(lab_input), memory)

    async def prepared(self, source: Source) -> LabInput:
        """Finding a picture's points and their tree is slow, but done only once."""
        lab_input = await run_in_threadpool(self.lab_input, source)
        if not lab_input.photo:
            return lab_input
        if not lab_input.has(("data",)):
            await self._jobs.run(lambda: lab_input.data, lab_input.photo.memory() + _POINTS_BYTES)
        fields = source.model_dump()
        linkage = (
            fields["linkage"] if "hac" in (fields.get("method"), fields.get("beside")) else None
        )
        if linkage and not lab_input.has(("merges", linkage)):
            memory = _POINTS_BYTES + MATRIX_BYTES * (linkage in QUADRATIC_LINKAGES)
            await self._jobs.run(lambda: merges_of(lab_input, linkage), memory)
        return lab_input


async def _lab_work(library: LibraryDep, jobs: JobsDep) -> LabWork:
    return LabWork(library, jobs)


LabDep = Annotated[LabWork, Depends(_lab_work)]
