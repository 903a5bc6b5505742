"""What one running server shares between its requests."""

import threading
from contextlib import suppress
from pathlib import Path

from grabcat.runtime.cancel import Cancelled, cancelled_by
from grabcat.runtime.memory import MemoryBudget
from grabcat.runtime.queues import WorkQueue
from grabcat.segmentation.warm_up import warm_up
from grabcat.store.folder import Store

JOB_MEMORY = 2**30


class Services:
    def __init__(self, data_dir: Path) -> None:
        self.store = Store(data_dir)
        # Work whose time is bounded by a screen's worth of pixels never queues behind photos.
        self.quick_work = WorkQueue("quick", threads=3, most_waiting=200, most_each=40)
        self.photo_work = WorkQueue("photo", threads=4, most_waiting=120, most_each=40)
        self.memory = MemoryBudget(JOB_MEMORY)
        self.stopping = threading.Event()
        self._compiler = threading.Thread(target=self._compile, daemon=True)

    @property
    def compiling(self) -> bool:
        return self._compiler.is_alive()

    def start(self) -> None:
        self._compiler.start()

    def close(self) -> None:
        self.stopping.set()
        self.quick_work.close()
        self.photo_work.close()
        if self.compiling:
            self._compiler.join()
        self.store.close()

    def _compile(self) -> None:
        with suppress(Cancelled), cancelled_by(self.stopping):
            warm_up()
