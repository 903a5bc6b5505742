"""What one running server shares between its requests."""

from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from grabcat.experiments.sweeps import Sweeps
from grabcat.models.download import Download, ModelStatus
from grabcat.models.weights import may_use_hub
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.cache import Cache
from grabcat.runtime.scheduler import Scheduler
from grabcat.store.datasets import remove_incomplete
from grabcat.store.figures import workspaces_not_yet_read
from grabcat.store.folder import Store, Workspace
from grabcat.store.images import StoredImage
from grabcat.store.preferences import preference, set_preference
from grabcat.studio.batches import BatchCutter
from grabcat.studio.library import Library
from grabcat.web.core.warm_up import warm_up
from grabcat.writeup.numbering import numbering_of, tie_loose_citations

JOB_MEMORY = 2**30
CACHE_BYTES = 512 * 2**20


class Services:
    def __init__(self, data_dir: Path, address: str, model_folder: Path | None) -> None:
        self.cache, self.scheduler = Cache(CACHE_BYTES), Scheduler(JOB_MEMORY)
        self.store = Store(data_dir, address, on_delete=self.cache.forget)
        self.models = ModelSource(model_folder, may_download=False)
        self.download = Download(self.models)
        self.sweeps = Sweeps(self.store, self.scheduler, self.models)
        self.cutter = BatchCutter(self.scheduler)
        self.import_progress: dict[str, float] = {}  # the share done, by workspace
        self._compiler: Future[None] | None = None

    @property
    def compiling(self) -> bool:
        return self._compiler is not None and not self._compiler.done()

    def library(self, workspace: Workspace) -> Library:
        return Library(workspace, self.cache, self.models)

    def start(self) -> None:
        self._compiler = self.scheduler.submit(partial(warm_up, self.cache))
        remove_incomplete(self.store)
        for workspace in workspaces_not_yet_read(self.store):
            tie_loose_citations(workspace, numbering_of(workspace))
        self.sweeps.resume_all()

    def download_unless_declined(self) -> None:
        if may_use_hub(self.models) and not preference(self.store.owner, "declines_models"):
            self.download.start()

    def cut_batch(self, workspace: Workspace, photos: Iterable[StoredImage]) -> None:
        """Start cutting out the photos, unless the subject finder is still downloading.

        It is worth waiting for, because colour alone gives much worse results.
        """
        status = self.download.status()
        if status.finds_subjects or status.state != "downloading":
            for photo in photos:
                self.cutter.begin(self.library(workspace), photo)

    def choose_download(self, wanted: bool) -> ModelStatus:
        """Start or cancel the download, and remember the choice for later server starts."""
        status = self.download.start() if wanted else self.download.cancel()
        set_preference(self.store.owner, "declines_models", not wanted)
        return status

    def close(self) -> None:
        self.scheduler.close()
        self.sweeps.join()
        self.store.close()
