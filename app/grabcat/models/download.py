"""Downloading the weights in a background thread, so that the server keeps answering."""

import threading
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from grabcat.models.weights import (
    ALL_WEIGHTS,
    DINOV2,
    SAM,
    ModelError,
    download_weights,
    find_weights,
    named_folder,
)
from grabcat.runtime.assets import ModelSource
from grabcat.runtime.cancel import Cancelled, cancelled_by, check_cancelled


class ModelStatus(BaseModel):
    state: Literal["not downloaded", "downloading", "failed", "ready"]
    finds_subjects: bool = Field(description="Whether the subject finder is there.")
    takes_clicks: bool = Field(description="Whether the model for clicks is there.")
    received: int = Field(0, description="Bytes downloaded so far.")
    total: int = sum(weights.size for weights in ALL_WEIGHTS)
    problem: str | None = Field(None, description="Why the download failed.")

    @property
    def withheld(self) -> set[str]:
        """The names of the features and presets that pages must not offer until the download."""
        usable = {"learned": self.takes_clicks, "subject_map": self.finds_subjects}
        return {name for name, is_there in usable.items() if not is_there}


class Download:
    def __init__(self, source: ModelSource) -> None:
        self._source = source
        self._lock = threading.Lock()
        self._attempt: _Attempt | None = None

    def status(self) -> ModelStatus:
        attempt = self._attempt
        # This is read first, because the download may finish while we check the files.
        under_way = attempt and attempt.is_alive()
        finder, clicks = (bool(find_weights(one, self._source)) for one in (DINOV2, SAM))
        status = ModelStatus(state="not downloaded", finds_subjects=finder, takes_clicks=clicks)
        if attempt and under_way:
            status.state, status.received = "downloading", attempt.received
        elif clicks and (finder or named_folder(self._source)):
            status.state = "ready"
        elif attempt and attempt.problem:
            status.state, status.problem = "failed", attempt.problem
        return status

    def start(self) -> ModelStatus:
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
        self._in_whole_files = 0
        self.stopping = threading.Event()
        self.received = 0
        self.problem: str | None = None

    def run(self) -> None:
        try:
            with suppress(Cancelled), cancelled_by(self.stopping):
                for weights in ALL_WEIGHTS:
                    check_cancelled()
                    download_weights(weights, self._source, self._report)
                    self._in_whole_files = self.received = self._in_whole_files + weights.size
        except ModelError as error:
            self.problem = str(error)

    def _report(self, received: int) -> None:
        self.received = self._in_whole_files + received
