"""The settings that a sweep tries."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import product

from grabcat.runtime.errors import TooLargeError
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.segmentation.settings import BASE_PRESET, Settings

MOST_COMBINATIONS = 600  # each seed counts
TOO_MANY_COMBINATIONS = (
    f"That makes over {MOST_COMBINATIONS} combinations, counting each seed. Choose fewer values."
)

_BOTH = {"features": "rgb,xy"}
_SMALL = _BOTH | {"max_pixels": 10_000}
_HAC = _SMALL | {"method": "hac"}
# Each row differs from another row in only one parameter, so the table shows each parameter's
# effect directly.
_HOMEWORK: list[Mapping[str, object]] = [
    {},
    {"features": "xy"},
    _BOTH,
    {"normalize": "none"},
    _BOTH | {"normalize": "none"},
    _BOTH | {"k": 2},
    _BOTH | {"k": 10},
    _BOTH | {"resize": 0.1},
    _SMALL,
    _HAC,
    _HAC | {"k": 10},
    _HAC | {"features": "rgb"},
    _HAC | {"linkage": "ward"},
    _HAC | {"linkage": "ward", "k": 10},
]
_HOMEWORK_SEEDS = (0, 1, 2)
_STAND_INS = {
    "my_kmeans": ("method", "kmeans"),
    "my_hac": ("method", "hac"),
    "my_position_color": ("features", "rgb,xy"),
    "my_normalize": ("normalize", "zscore"),
}


def homework_sweep() -> list[Settings]:
    """The homework's settings. The student's registered functions replace the built-in ones."""
    own, choices = own_homework(), []
    for row in _HOMEWORK:
        fields = {"method": "kmeans", "normalize": "zscore", **row}
        seeds = _HOMEWORK_SEEDS if fields["method"] == "kmeans" else (0,)
        for name, (field, ours) in _STAND_INS.items():
            # The student's HAC has only the course's linkage.
            needs_our_hac = ours == "hac" and "linkage" in row
            if name in own and fields.get(field) == ours and not needs_our_hac:
                fields[field] = name
        choices += [fields | {"seed": seed} for seed in seeds]
    return distinct(choices)


def own_homework() -> list[str]:
    return [name for name in _STAND_INS if name in METHODS | FEATURES | NORMALIZATIONS]


def every_combination(
    values: Mapping[str, Sequence[object]], alternatives: Sequence[Mapping[str, object]] = ()
) -> list[Settings]:
    """Combine every value of every field, and each of the `alternatives`, into settings."""
    axes = [[{name: value} for value in options] for name, options in values.items() if options]
    axes += [[dict(fields) for fields in alternatives] or [{}]]
    # Many combinations turn out to be equal (k-means ignores the linkage, for example), so this
    # limit is loose. It only bounds the work, and `distinct` applies the real limit.
    if math.prod(map(len, axes)) > 20 * MOST_COMBINATIONS:
        raise TooLargeError(TOO_MANY_COMBINATIONS)
    return distinct(
        {name: value for option in choice for name, value in option.items()}
        for choice in product(*axes)
    )


def distinct(choices: Iterable[Mapping[str, object]]) -> list[Settings]:
    """Fill in each choice from the base preset. Drop choices that differ only in unused fields."""
    kept: dict[Hashable, Settings] = {}
    for fields in choices:
        settings = Settings.parse({"preset": BASE_PRESET, **fields})
        # Two functions may have one name, as lambdas do.
        kept.setdefault((settings.canonical(), frozenset(settings.own_code)), settings)
    if len(kept) > MOST_COMBINATIONS:
        raise TooLargeError(TOO_MANY_COMBINATIONS)
    return list(kept.values())
