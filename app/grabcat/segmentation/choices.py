"""Parsing the user's choice of features, normalisation and method, given as names or functions."""

from collections.abc import Iterable
from typing import NamedTuple

from grabcat.runtime.errors import InputError
from grabcat.runtime.registry import OneOf
from grabcat.segmentation.features.registry import FEATURES, Feature
from grabcat.segmentation.methods import METHODS, Method
from grabcat.segmentation.normalization import NORMALIZATIONS, Normalization
from grabcat.segmentation.own.entries import as_feature, as_method, as_normalization, own_code

MOST_WEIGHT = 1000


class Weighted(NamedTuple):
    feature: Feature
    weight: float

    def __str__(self) -> str:
        weight = repr(self.weight).removesuffix(".0")
        return self.feature.name if self.weight == 1 else f"{self.feature.name}:{weight}"


def parse_features(choices: object) -> tuple[Weighted, ...]:
    """Parse "rgb,xy:0.5", or a list of such strings, functions and (function, weight) pairs."""
    if isinstance(choices, str) or callable(choices):
        choices = [choices]
    if not isinstance(choices, Iterable):
        raise InputError('features must be a list such as ["rgb", "xy:0.5"].')
    parsed = []
    for choice in choices:
        if isinstance(choice, str):
            parts = (part.partition(":") for part in choice.split(",") if part.strip())
            parsed += [_weighted(name, weight if colon else 1) for name, colon, weight in parts]
        elif isinstance(choice, tuple) and len(choice) == 2:
            parsed.append(_weighted(*choice))
        else:
            parsed.append(_weighted(choice, 1))
    features = [feature for feature, _ in parsed]
    if repeated := next((one for one in features if features.count(one) > 1), None):
        raise InputError(f"The feature {repeated.name} is given twice.")
    if not any(weight for _, weight in parsed):
        raise InputError("Choose at least one feature, with a weight above 0.")
    return tuple(parsed)


def parse_normalization(choice: object) -> Normalization:
    if isinstance(choice, Normalization):
        return choice
    if callable(choice):
        return as_normalization(own_code(choice))
    if not isinstance(choice, str) or choice not in NORMALIZATIONS:
        raise InputError(f"No normalisation is called {choice!r}. Use {', '.join(NORMALIZATIONS)}.")
    return NORMALIZATIONS[choice]


def parse_method(choice: object) -> Method:
    if isinstance(choice, Method):
        return choice
    if callable(choice):
        return as_method(own_code(choice))
    return METHODS[OneOf(METHODS, "method").check(str(choice))]


def _weighted(choice: object, weight: str | float) -> Weighted:
    if isinstance(choice, Feature):
        feature = choice
    elif callable(choice):
        feature = as_feature(own_code(choice))
    elif isinstance(choice, str) and choice.strip() in FEATURES:
        feature = FEATURES[choice.strip()]
    else:
        raise InputError(f"No feature is called {choice!r}. Use {', '.join(FEATURES)}.")
    try:
        if 0 <= float(weight) <= MOST_WEIGHT:
            return Weighted(feature, float(weight))
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"The weight of {feature.name} must be a number from 0 to {MOST_WEIGHT}, not {weight!r}."
    )
