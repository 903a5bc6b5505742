"""Downloading the weights in the background, for a server that must go on answering."""

import threading
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from grabcat.models import weights
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.cancel import Cancelled, cancelled_by


class ModelStatus(BaseModel):
    state: Literal["not installed", "not downloaded", "downloading", "failed", "ready"]
    received: int = Field(0, description="Bytes downloaded so far.")
    total: int = weights.FILE_BYTES
    problem: str | None = Field(None, description="Why the download failed.")

    @property
    def withheld(self) -> str | None:
        """The name of the feature and preset that pages must not offer until the download."""
        return None if self.state == "ready" else "learned"


class Download:
    def __init__(self, source: ModelSource) -> None:
        self._source = source
        self._lock = threading.Lock()
        self._attempt: _Attempt | None = None

    def status(self) -> ModelStatus:
        if not weights.is_installed():
            return ModelStatus(state="not installed")
        attempt = self._attempt
        if attempt and attempt.is_alive():
            return ModelStatus(state="downloading", received=attempt.received)
        if weights.find_weights(self._source):
            return ModelStatus(state="ready")
        if attempt and attempt.problem:
            return ModelStatus(state="failed", problem=attempt.problem)
        return ModelStatus(state="not downloaded")

    def start(self) -> ModelStatus:
        weights.check_installed()
        with self._lock:
            if self.status().state in ("not downloaded", "failed"):
                self._attempt = _Attempt(self._source)
                self._attempt.start()
        return self.status()

    def cancel(self) -> ModelStatus:
        with self._lock:
            if self._attempt:
                self._attempt.stopping.set()
            self._attempt = None
        return self.status()


class _Attempt(threading.Thread):
    def __init__(self, source: ModelSource) -> None:
        super().__init__(name="grabcat-download", daemon=True)
        self._source = source
        self.stopping = threading.Event()
        self.received = 0
        self.problem: str | None = None

    def run(self) -> None:
        try:
            with suppress(Cancelled), cancelled_by(self.stopping):
                weights.download_weights(self._source, self._report)
        except weights.ModelError as error:
            self.problem = str(error)

    def _report(self, received: int) -> None:
        self.received = received
