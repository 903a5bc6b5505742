"""Turning a student's function into a feature, a normalisation or a method."""

import inspect
import re
import secrets
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.runtime.errors import InputError, PluginError
from grabcat.segmentation.features.registry import FEATURES, Feature
from grabcat.segmentation.grid import Grid
from grabcat.segmentation.methods import METHODS, MOST_SEGMENTS, OWN_OPTIONS, Clusters, Cost, Method
from grabcat.segmentation.normalization import NORMALIZATIONS, Normalization
from grabcat.segmentation.own.calling import OwnCode, UserFunction
from grabcat.segmentation.own.speed import MOST_POINTS, affordable_points

if TYPE_CHECKING:
    from grabcat.segmentation.points import Points
    from grabcat.segmentation.settings import Settings

Function = TypeVar("Function", bound=UserFunction)

MOST_CHANNELS = 128
BUILT_IN_NAMES = frozenset({*FEATURES, *NORMALIZATIONS, *METHODS})
_ASSUMED_CHANNELS = 16  # for estimating cost before the function has run


def register_feature(function: Function) -> Function:
    """Add a feature under the function's name. It maps uint8 (h, w, 3) to (h, w) or (h, w, c)."""
    FEATURES[_free_name(function)] = as_feature(own_code(function))
    return function


def register_normalization(function: Function) -> Function:
    """Add a normalisation under the function's name. It maps floats (n, d) to (n, d)."""
    NORMALIZATIONS[_free_name(function)] = as_normalization(own_code(function))
    return function


def register_method(function: Function) -> Function:
    """Add a method under the function's name. It takes floats (n, d) and k, and gives n labels."""
    METHODS[_free_name(function)] = as_method(own_code(function))
    return function


def own_code(function: UserFunction) -> OwnCode:
    summary = (inspect.getdoc(function) or "Your own function.").split("\n\n")[0]
    return OwnCode(_name(function), " ".join(summary.split()), function)


def as_feature(code: OwnCode) -> Feature:
    compute = _OwnFeature(code)
    return Feature(code.name, _title(code), code.explanation, compute, _ASSUMED_CHANNELS, code=code)


def as_normalization(code: OwnCode) -> Normalization:
    compute = _OwnNormalization(code)
    return Normalization(code.name, _title(code), code.explanation, compute, code=code)


@lru_cache(maxsize=64)  # so that a function's speed is measured once
def as_method(code: OwnCode) -> Method:
    version = code.plugin.digest if code.plugin else secrets.token_hex(8)
    own = _OwnMethod(code, f"{version}-{code.name}")
    return Method(code.name, code.name, OWN_OPTIONS, own, _own_cost, own.most_points, code)


def checked_labels(labels: Array, name: str, count: int) -> Ints:
    """Check a student's labels and renumber them from 0. They may be a row or a column."""
    if labels.size != count or max(labels.shape, default=1) != count:
        raise PluginError(
            f"{name} returned shape {labels.shape}; it must give one label for each of the "
            f"{count} points."
        )
    if (labels % 1).any():
        raise PluginError(f"{name} must return whole numbers as labels.")
    return np.unique(labels.ravel(), return_inverse=True)[1]


@dataclass(frozen=True)
class _OwnFeature:
    code: OwnCode

    def __call__(self, grid: Grid) -> Array:
        grid.stages.untimed(self.code.prepare)
        values = self.code.run([grid.pixels]).value
        height, width = grid.size.shape
        if values.ndim not in (2, 3) or values.shape[:2] != (height, width) or not values.size:
            raise PluginError(
                f"{self.code.name} returned shape {values.shape}; for this picture it must "
                f"be ({height}, {width}) or ({height}, {width}, channels)."
            )
        stacked = np.ascontiguousarray(np.atleast_3d(values), np.float64)
        if stacked.shape[2] > MOST_CHANNELS:
            raise PluginError(f"{self.code.name} returned over {MOST_CHANNELS} channels.")
        return stacked


@dataclass(frozen=True)
class _OwnNormalization:
    code: OwnCode

    def __call__(self, values: Floats) -> Floats:
        result = self.code.run([values]).value
        if result.shape != values.shape:
            raise PluginError(
                f"{self.code.name} returned shape {result.shape}; it must keep the shape "
                f"that it was given, {values.shape}."
            )
        return np.ascontiguousarray(result, np.float64)


@dataclass(frozen=True)
class _OwnMethod:
    code: OwnCode
    version: str

    def __call__(self, points: "Points", settings: "Settings") -> Clusters:
        points.grid.stages.untimed(self.code.prepare)
        values, name = points.values, self.code.name
        returned = self.code.run([values, min(settings.k, len(values))], settings.seed).value
        labels = checked_labels(returned, name, len(values))
        if labels.max() >= MOST_SEGMENTS:
            raise PluginError(
                f"{name} gave {labels.max() + 1:,} different labels, and the limit is "
                f"{MOST_SEGMENTS}. Does it stop at k clusters?"
            )
        return Clusters(labels)

    def most_points(self, wanted: int, settings: "Settings") -> int:
        return affordable_points(self.code, self.version, wanted, settings.k, settings.channels)


def _own_cost(settings: "Settings") -> Cost:
    return Cost(60 + 28 * settings.channels, MOST_POINTS, "your own method")


def _name(function: UserFunction) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _title(code: OwnCode) -> str:
    return code.name.replace("_", " ").capitalize()


def _free_name(function: UserFunction) -> str:
    name = _name(function)
    if name in BUILT_IN_NAMES or not re.fullmatch(r"\w+", name):
        raise InputError(f"Rename {name}: it needs a plain name that no built-in has.")
    return name
