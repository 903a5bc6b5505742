"""A student's own features and normalisations: passed as functions, or registered by a plugin."""

import inspect
import re
import runpy
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from grabcat.runtime.arrays import Array, Floats
from grabcat.runtime.errors import GrabCatError, InputError
from grabcat.segmentation.features.registry import FEATURES, Feature
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.normalization import NORMALIZATIONS, Normalization
from grabcat.segmentation.provenance import Plugin

UserFunction = Callable[[Any], Any]
Function = TypeVar("Function", bound=UserFunction)

MOST_CHANNELS = 128
_ASSUMED_CHANNELS = 16  # for estimating cost before the function has run
_BUILT_IN_NAMES = frozenset(FEATURES) | frozenset(NORMALIZATIONS)


class PluginError(GrabCatError):
    """A user's function failed or returned something unusable."""


def register_feature(function: Function) -> Function:
    """Offer `function`, from uint8 (h, w, 3) to (h, w) or (h, w, c), under its own name."""
    FEATURES[_free_name(function)] = as_feature(function)
    return function


def register_normalization(function: Function) -> Function:
    """Offer `function`, from floats (n, d) to (n, d), under its own name."""
    NORMALIZATIONS[_free_name(function)] = as_normalization(function)
    return function


def load_plugin(path: Path) -> None:
    before = _registered()
    try:
        plugin = Plugin(path.name, path.read_bytes())
        runpy.run_path(str(path))
    except Exception as error:
        raise PluginError(
            f"The plugin {path.name} failed: {_describe(error, str(path))}"
        ) from error
    if not (added := _registered() - before):
        raise PluginError(
            f"The plugin {path.name} adds nothing. Put @grabcat.register_feature or "
            "@grabcat.register_normalization above each function to offer."
        )
    for name in [name for name, entry in FEATURES.items() if entry in added]:
        FEATURES[name] = replace(FEATURES[name], plugin=plugin)
    for name in [name for name, entry in NORMALIZATIONS.items() if entry in added]:
        NORMALIZATIONS[name] = replace(NORMALIZATIONS[name], plugin=plugin)


def _registered() -> set[Feature | Normalization]:
    return {*FEATURES.values(), *NORMALIZATIONS.values()}


def as_feature(function: UserFunction) -> Feature:
    return Feature(*_captions(function), _UserFeature(function), _ASSUMED_CHANNELS)


def as_normalization(function: UserFunction) -> Normalization:
    return Normalization(*_captions(function), _UserNormalization(function))


@dataclass(frozen=True)
class _UserFeature:
    function: UserFunction

    def __call__(self, grid: Grid) -> Array:
        values = _call(self.function, grid.pixels)
        height, width = grid.size.shape
        stacked = np.atleast_3d(values)
        if values.ndim not in (2, 3) or values.shape[:2] != (height, width) or not values.size:
            raise PluginError(
                f"{_name(self.function)} returned shape {values.shape}; for this picture it must "
                f"be ({height}, {width}) or ({height}, {width}, channels)."
            )
        if stacked.shape[2] > MOST_CHANNELS:
            raise PluginError(f"{_name(self.function)} returned over {MOST_CHANNELS} channels.")
        return stacked


@dataclass(frozen=True)
class _UserNormalization:
    function: UserFunction

    def __call__(self, values: Floats) -> Floats:
        result = _call(self.function, values)
        if result.shape != values.shape:
            raise PluginError(
                f"{_name(self.function)} returned shape {result.shape}; it must keep the shape "
                f"that it was given, {values.shape}."
            )
        return result


def _call(function: UserFunction, argument: Array) -> Floats:
    try:
        # Copies both ways, so that neither side can change what the other keeps.
        result = np.array(function(argument.copy()))
    except Exception as error:
        source = getattr(getattr(function, "__code__", None), "co_filename", "")
        raise PluginError(f"{_name(function)} failed: {_describe(error, source)}") from error
    if result.dtype.kind not in "biuf":
        raise PluginError(f"{_name(function)} must return an array of real numbers.")
    if not np.isfinite(result).all():
        raise PluginError(f"{_name(function)} returned NaN or infinity. Does it divide by zero?")
    return result.astype(np.float64, order="C", copy=False)


def _describe(error: Exception, source: str) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == source]
    place = f" ({Path(source).name}, line {lines[-1]})" if lines else ""
    return f"{type(error).__name__}: {error}{place}"


def _name(function: UserFunction) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _captions(function: UserFunction) -> tuple[str, str, str]:
    name = _name(function)
    summary = (inspect.getdoc(function) or "Your own function.").split("\n\n")[0]
    return name, name.replace("_", " ").capitalize(), " ".join(summary.split())


def _free_name(function: UserFunction) -> str:
    name = _name(function)
    if name in _BUILT_IN_NAMES or not re.fullmatch(r"\w+", name):
        raise InputError(f"Rename {name}: it needs a plain name that no built-in has.")
    return name
