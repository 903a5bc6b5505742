"""Working out, before starting, how large a picture the settings can afford."""

import math
from typing import NamedTuple

from grabcat.clustering.hac import QUADRATIC_LINKAGES
from grabcat.imaging.pixels import Size
from grabcat.learned.model import ENCODING_MEMORY
from grabcat.segmentation.features.registry import LEARNED
from grabcat.segmentation.settings import Settings

MOST_MEMORY = 2 * 2**30
_MOST_KMEANS_WORK = 2e11  # point-centre-channel products, about a minute at worst
_MOST_GRAPH_PIXELS = 4_000_000
_MOST_QUADRATIC_PIXELS = 10_000
_MOST_SPLIT_PIXELS = 16_000_000
_MOST_CHAINING_PIXELS = 50_000


class Plan(NamedTuple):
    size: Size  # of the picture that is clustered
    memory: int  # bytes
    notice: str | None  # set if the size is less than the settings asked for


def plan(size: Size, settings: Settings) -> Plan:
    scale = min(settings.resize or 1, math.sqrt((settings.max_pixels or size.pixels) / size.pixels))
    asked = _scaled(size, scale)
    most, reason = min(_limits(settings))
    notice = None
    # Sizes are rounded up, which must not count as passing a limit that was met exactly.
    if (asked.width - 1) * (asked.height - 1) > most or asked.pixels > 1.5 * most:
        width, height = _scaled(size, math.sqrt(most / size.pixels))
        asked = Size(min(width, most // height or 1), min(height, most))
        notice = f"Shrunk to {asked}: {reason} allows about {most:,} pixels."
    memory = asked.pixels * _bytes_per_pixel(settings)
    if (
        settings.method == "hac"
        and settings.linkage in QUADRATIC_LINKAGES
        and not settings.neighbors
    ):
        memory += 4 * min(settings.superpixels or asked.pixels, asked.pixels) ** 2
    if any(feature == LEARNED for feature, _ in settings.features):
        memory += ENCODING_MEMORY
    return Plan(asked, memory, notice)


def _scaled(size: Size, scale: float) -> Size:
    # Rounding first keeps 0.1 * 30 from becoming 4.
    return Size(*(max(1, math.ceil(round(side * scale, 9))) for side in size))


def _channels(settings: Settings) -> int:
    return sum(feature.channels for feature, _ in settings.features)


def _bytes_per_pixel(settings: Settings) -> int:
    if settings.superpixels:
        return 120 + 12 * _channels(settings)
    if settings.method == "hac":
        return 300 + 48 * _channels(settings)
    return 60 + 28 * _channels(settings)


def _limits(settings: Settings) -> list[tuple[int, str]]:
    channels = _channels(settings)
    limits = [(MOST_MEMORY // _bytes_per_pixel(settings), "memory")]
    on_graph = any(feature.uses_superpixels for feature, _ in settings.features)
    if settings.superpixels or settings.smooth or on_graph:
        limits.append((_MOST_GRAPH_PIXELS, "finding superpixels"))
    if settings.superpixels:
        return limits
    if settings.split:
        limits.append((_MOST_SPLIT_PIXELS // len(settings.split), "splitting this often"))
    if settings.method == "kmeans":
        # Later iterations skip most points, so they count for little.
        passes = settings.restarts * (min(settings.max_iter, 20) + settings.max_iter / 10)
        work = passes * (settings.k + 10) * (channels + 2)
        return [*limits, (int(_MOST_KMEANS_WORK / work), "k-means with these settings")]
    linkage = f"{settings.linkage} linkage"
    if settings.neighbors:
        # Except under Ward, one cluster grows pixel by pixel and rescans its long border each time.
        most = 1_000_000 if settings.linkage == "ward" else _MOST_CHAINING_PIXELS
        return [*limits, (most, f"{linkage} between neighbours")]
    if settings.linkage in QUADRATIC_LINKAGES:
        return [*limits, (_MOST_QUADRATIC_PIXELS, linkage)]
    # A k-d tree prunes less with each dimension.
    most = 1_000_000 if channels <= 5 else 200_000 if channels <= 10 else 50_000
    return [*limits, (most if channels <= 20 else 20_000, f"{linkage} on {channels} channels")]
