"""Loading a student's file, and reloading it when they edit it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from grabcat.runtime.errors import PluginError, TooSlowError
from grabcat.runtime.workers import WorkerCrashed, WorkerTimedOut, in_worker
from grabcat.segmentation.own import host
from grabcat.segmentation.own.calling import MOST_SECONDS, OwnCode, Returned, place_in
from grabcat.segmentation.own.entries import as_feature, as_method, as_normalization
from grabcat.segmentation.own.host import REGISTRIES, Offer
from grabcat.segmentation.provenance import Plugin

Result = TypeVar("Result")

_ENTRIES: dict[str, Callable[[OwnCode], object]] = {
    "feature": as_feature,
    "normalization": as_normalization,
    "method": as_method,
}


@dataclass(frozen=True)
class PluginFile:
    """One version of a file. Its code runs in worker processes, with a time limit."""

    path: Path
    source: bytes = field(repr=False)

    @classmethod
    def read(cls, path: Path) -> "PluginFile":
        return cls(path.resolve(), path.read_bytes())

    def offers(self) -> list[Offer]:
        return self.ask(self.path.name, MOST_SECONDS, host.offers_of)

    def written(self) -> list[str]:
        return self.ask(self.path.name, MOST_SECONDS, host.written_in)

    def code(self, name: str, explanation: str = "") -> OwnCode:
        return _PluginCode(name, explanation, None, Plugin(self.path.name, self.source), self)

    def ask(
        self, name: str, seconds: float, function: Callable[..., Result], *arguments: object
    ) -> Result:
        try:
            return in_worker(function, self.path, self.source, *arguments, seconds=seconds)
        except WorkerTimedOut as error:
            place = place_in(error.frames, str(self.path))
            raise TooSlowError(
                f"{name} was still running after {seconds:g} s, and was stopped{place}. Does a "
                "loop never end?"
            ) from None
        except WorkerCrashed:
            raise TooSlowError(f"{name} crashed Python, or ran out of memory.") from None


@dataclass(frozen=True)
class _PluginCode(OwnCode):
    file: PluginFile = field(default=PluginFile(Path(), b""))

    def prepare(self) -> None:
        self.file.offers()

    def run(
        self, arguments: Sequence[object], seed: int = 0, seconds: float = MOST_SECONDS
    ) -> Returned:
        return self.file.ask(self.name, seconds, host.run, self.name, arguments, seed)


_loaded: dict[Path, tuple[PluginFile, list[Offer]]] = {}
_changing = threading.Lock()


def load_plugin(path: Path) -> None:
    file = PluginFile.read(path)
    if not (offers := file.offers()):
        raise PluginError(
            f"The plugin {path.name} adds nothing. Put @grabcat.register_method, "
            "@grabcat.register_feature or @grabcat.register_normalization above each function."
        )
    with _changing:
        _register(file, offers)


def plugins_version() -> int:
    """Return a number that changes whenever a plugin changes."""
    with _changing:
        return hash(tuple((file, *offers) for file, offers in _loaded.values()))


def take_up_edits() -> list[PluginFile]:
    """Register the new code of each edited plugin under its old names, without running it.

    If the new code has a mistake, the user then sees its error and not the old code's results.
    Return the edited files, which should be passed to `take_up_names`.
    """
    edited = []
    with _changing:
        for path, (file, offers) in list(_loaded.items()):
            with suppress(OSError):  # an editor may be replacing the file just now
                if (latest := PluginFile.read(path)) != file:
                    _register(latest, offers)
                    edited.append(latest)
    return edited


def take_up_names(files: Iterable[PluginFile]) -> None:
    """Run the files, to find the functions that were added or removed."""
    for file in files:
        with suppress(PluginError):  # the user sees this error later, on using the functions
            offers = file.offers()
            with _changing:
                if _loaded[file.path][0] == file:
                    _register(file, offers)


def _register(file: PluginFile, offers: list[Offer]) -> None:
    _, earlier = _loaded.get(file.path, (None, []))
    _loaded[file.path] = file, offers
    written = {(one.kind, one.name): one.explanation for one in offers if one.written}
    for (kind, name), explanation in written.items():
        REGISTRIES[kind][name] = _ENTRIES[kind](file.code(name, explanation))
    for kind, name in {(one.kind, one.name) for one in earlier} - written.keys():
        REGISTRIES[kind].pop(name, None)
