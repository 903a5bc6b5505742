"""What one running server shares between its requests."""

import threading
from contextlib import suppress
from pathlib import Path

from grabcat.evaluation.runner import Sweeps
from grabcat.runtime.cancel import Cancelled, cancelled_by
from grabcat.runtime.memory import MemoryBudget
from grabcat.runtime.queues import WorkQueue
from grabcat.store.folder import Store
from grabcat.web.warm_up import warm_up

JOB_MEMORY = 2**30


class Services:
    def __init__(self, data_dir: Path) -> None:
        self.store = Store(data_dir)
        # Work whose time is bounded by a screen's worth of pixels never queues behind photos.
        self.quick_work = WorkQueue("quick", threads=3, most_waiting=200, most_each=40)
        self.photo_work = WorkQueue("photo", threads=4, most_waiting=120, most_each=40)
        self.memory = MemoryBudget(JOB_MEMORY)
        self.sweeps = Sweeps(self.store, self.memory, self._idle)
        self.stopping = threading.Event()
        self._compiler = threading.Thread(target=self._compile, daemon=True)

    @property
    def compiling(self) -> bool:
        return self._compiler.is_alive()

    def start(self) -> None:
        self._compiler.start()
        self.sweeps.resume_all()

    def close(self) -> None:
        self.stopping.set()
        self.sweeps.close()
        self.quick_work.close()
        self.photo_work.close()
        if self.compiling:
            self._compiler.join()
        self.store.close()

    def _idle(self) -> bool:
        return self.quick_work.idle and self.photo_work.idle

    def _compile(self) -> None:
        with suppress(Cancelled), cancelled_by(self.stopping):
            warm_up(self.store.cache)
