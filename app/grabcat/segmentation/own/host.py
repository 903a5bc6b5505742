"""Running a plugin's code. All of this happens in a worker process, never in the server."""

import sys
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from grabcat.runtime.errors import PluginError
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.segmentation.own.calling import Returned, UserFunction, call, describe

REGISTRIES: dict[str, dict[str, Any]] = {
    "feature": FEATURES,
    "normalization": NORMALIZATIONS,
    "method": METHODS,
}
_new_generator = np.random.default_rng
_MODULE = "grabcat_plugin"


class Offer(NamedTuple):
    kind: str  # a key of REGISTRIES
    name: str
    explanation: str
    written: bool


class _Loaded(NamedTuple):
    offers: list[Offer]
    functions: dict[str, UserFunction]
    generators: list[np.random.Generator]  # random generators made when the file was loaded


def offers_of(path: Path, source: bytes) -> list[Offer]:
    return _load(path, source).offers


def written_in(path: Path, source: bytes) -> list[str]:
    """Return the names of the file's functions, registered or not, except unwritten stubs."""
    return [name for name, one in _load(path, source).functions.items() if _is_written(one)]


def run(path: Path, source: bytes, name: str, arguments: Sequence[object], seed: int) -> Returned:
    loaded = _load(path, source)
    if name not in loaded.functions:
        raise PluginError(f"{path.name} no longer has a function called {name}.")
    # Seed the file's own generators too. Otherwise a download could have different segments from
    # the screen, although the settings are the same.
    seeds = _seed_new_generators(seed, [])
    for generator in loaded.generators:
        generator.bit_generator.state = type(generator.bit_generator)(seeds.spawn(1)[0]).state
    return call(loaded.functions[name], name, arguments, seed)


@lru_cache(maxsize=8)
def _load(path: Path, source: bytes) -> _Loaded:
    for registry in REGISTRIES.values():
        for name in [name for name, entry in registry.items() if entry.code]:
            del registry[name]
    # The file's folder is not put on the path, since edits to other files would go unnoticed.
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = str(path)
    generators: list[np.random.Generator] = []
    _seed_new_generators(0, generators)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise PluginError(f"{path.name} cannot be run: {describe(error, str(path))}") from None

    functions = {name: value for name, value in vars(module).items() if callable(value)}
    offers = []
    for kind, registry in REGISTRIES.items():
        for code in (entry.code for entry in registry.values() if entry.code):
            function = functions.setdefault(code.name, code.function)
            offers.append(Offer(kind, code.name, code.explanation, _is_written(function)))
    return _Loaded(offers, functions, generators)


def _is_written(function: UserFunction) -> bool:
    code = getattr(function, "__code__", None)
    return code is None or code.co_names != ("NotImplementedError",)


class _Generators:
    """Replaces `np.random.default_rng`, and supplies a seed when the caller gives none."""

    seeds = np.random.SeedSequence(0)
    made: list[np.random.Generator]

    def __call__(self, seed: Any = None) -> np.random.Generator:
        self.made.append(_new_generator(self.seeds.spawn(1)[0] if seed is None else seed))
        return self.made[-1]


_generators = _Generators()


def _seed_new_generators(seed: int, made: list[np.random.Generator]) -> np.random.SeedSequence:
    _generators.seeds, _generators.made = np.random.SeedSequence(seed), made
    np.random.default_rng = _generators
    return _generators.seeds
