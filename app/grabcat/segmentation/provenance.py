"""Records which code made a result. This is stored with the result's settings."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

# Increase this when the same settings or clicks start to give different segments, masks or scores.
ALGORITHM_VERSION = 1


class Plugin(NamedTuple):
    """A student's file, as it was when it was loaded."""

    name: str
    source: bytes

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()


class Provenance(BaseModel):
    model_config = ConfigDict(frozen=True)

    algorithm: int
    plugins: tuple[str, ...]  # their digests

    @classmethod
    def now(cls, plugins: Iterable[Plugin] = ()) -> "Provenance":
        digests = sorted({plugin.digest for plugin in plugins})
        return cls(algorithm=ALGORITHM_VERSION, plugins=tuple(digests))
