"""Measuring how many points a student's method can cluster in about two seconds.

The size affects the segments, so it must not change with every small difference in timing. For that
reason it is chosen from a short list, and each version of a plugin is measured only once on each
computer.
"""

import json
import math
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grabcat.runtime import assets
from grabcat.runtime.arrays import Floats
from grabcat.runtime.cancel import holding
from grabcat.runtime.errors import TooSlowError
from grabcat.segmentation.own.calling import OwnCode

TARGET_SECONDS = 2
_LADDER = [50, 100, 200, 400, 800, 1500, 2500, 5000, 10_000, 25_000, 50_000]
_LADDER += [100_000, 250_000, 500_000, 1_000_000]
MOST_POINTS = _LADDER[-1]
_MOST_TRIAL_SECONDS = 10
_USUAL_K, _USUAL_CHANNELS = 16, 24  # more of either is much slower, so it is measured separately
# Time grows like n to some power: from 1 for k-means up to 3 for a simple HAC.
_POWERS = 1, 3


class Limit(NamedTuple):
    points: int
    final: bool  # if not, larger sizes have not been tried


LIMITS: dict[str, Limit] = {}  # by the method's version and name
_measuring = threading.Lock()


def affordable_points(code: OwnCode, version: str, wanted: int, k: int, channels: int) -> int:
    key = f"{version}-{'usual' if k <= _USUAL_K else 'large'}"
    key += "-wide" if channels > _USUAL_CHANNELS else ""

    def known() -> Limit | None:
        limit = LIMITS.get(key) or (_read(key) if code.plugin else None)
        return limit if limit and (limit.final or limit.points >= wanted) else None

    if not (limit := known()):
        with holding(_measuring):
            if not (limit := known()):
                least = LIMITS[key].points if key in LIMITS else 0
                limit = _measure(code, wanted, k, channels)
                limit = LIMITS[key] = limit._replace(points=max(limit.points, least))
                if code.plugin:
                    _write(key, limit)
    return LIMITS.setdefault(key, limit).points


def limits_of(digest: str) -> dict[str, Limit]:
    """Return the limits measured on this computer for one version of a plugin."""
    noted = (path.stem for path in _file(digest).parent.glob(f"{digest}-*.json"))
    limits = {key: limit for key in noted if (limit := _read(key))}
    return limits | {key: limit for key, limit in LIMITS.items() if key.startswith(digest)}


def _measure(code: OwnCode, wanted: int, k: int, channels: int) -> Limit:
    """Time the method on growing sizes, until one is too slow or is predicted to be."""

    def seconds_for(count: int) -> float:
        return max(
            code.run([_trial_points(count, channels), k], 0, _MOST_TRIAL_SECONDS).seconds, 1e-6
        )

    first, *higher = (count for count in _LADDER if count > k)
    seconds_for(first)  # a first call may import or compile
    count, seconds, power = first, seconds_for(first), float(_POWERS[0])
    for following in higher:
        if count >= wanted:
            return Limit(count, final=False)
        expected = seconds * (following / count) ** power
        if following >= wanted and expected < TARGET_SECONDS / 2:
            return Limit(following, final=False)
        try:
            taken = seconds_for(following) if expected < 2.5 * TARGET_SECONDS else math.inf
        except TooSlowError:
            break
        if taken > TARGET_SECONDS:
            break
        power = float(np.clip(math.log(taken / seconds, following / count), *_POWERS))
        count, seconds = following, taken
    return Limit(count, final=True)


def _trial_points(count: int, channels: int) -> Floats:
    """Make overlapping blobs, on which k-means takes about as many steps as on a photo."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(12, channels))
    return centres[rng.integers(len(centres), size=count)] + rng.normal(0, 0.6, (count, channels))


def _file(key: str) -> Path:
    return assets.notes_folder() / "speeds" / f"{key}.json"


def _read(key: str) -> Limit | None:
    try:
        return Limit(*json.loads(_file(key).read_bytes()))
    except (OSError, ValueError):
        return None


def _write(key: str, limit: Limit) -> None:
    with suppress(OSError):  # then the next start measures again
        _file(key).parent.mkdir(parents=True, exist_ok=True)
        _file(key).write_text(json.dumps(limit), encoding="utf-8")
