"""Choosing the picture size that the settings allow within the time and memory limits."""

import math
import re
from typing import NamedTuple

from grabcat.imaging.pixels import Size
from grabcat.segmentation.methods import Cost
from grabcat.segmentation.settings import Settings

MOST_MEMORY = 2 * 2**30
_MOST_GRAPH_PIXELS = 4_000_000
_MOST_SPLIT_PIXELS = 16_000_000


class Plan(NamedTuple):
    size: Size  # of the picture that is clustered
    superpixels: int
    memory: int  # bytes
    notice: str | None  # set if the size is less than the settings asked for


def timed_plan(size: Size, settings: Settings) -> Plan:
    """Like `plan`, but also limit the size by the measured speed of a student's method.

    This is the plan that is really used. Measuring the speed may take seconds.
    """
    asked, method = plan(size, settings), settings.method
    if not method.most_points:
        return asked
    # Leave out the last row and column, because rounding up may have added them.
    pixels = (asked.size.width - 1) * (asked.size.height - 1)
    most = method.most_points(min(settings.superpixels or pixels, pixels), settings)
    if not settings.superpixels:
        return plan(size, settings, (most, f"the speed of {method.name}"))
    if most >= min(settings.superpixels, pixels):
        return asked
    notice = f"Used about {most:,} superpixels, because {method.name} is too slow for more."
    return asked._replace(superpixels=most, notice=notice)


class NotedLimit(NamedTuple):
    reason: str
    pixels: str


def limit_in(notice: str) -> NotedLimit | None:
    """Parse a stored notice that `plan` wrote. Return None for any other text."""
    found = re.fullmatch(r"Shrunk to [^:]+: (.+) allows about ([\d,]+) pixels\.", notice)
    return NotedLimit(*found.groups()) if found else None


def plan(size: Size, settings: Settings, *further_limits: tuple[int, str]) -> Plan:
    scale = min(settings.resize or 1, math.sqrt((settings.max_pixels or size.pixels) / size.pixels))
    asked = _scaled(size, scale)
    cost = settings.method.cost(settings)
    if settings.superpixels:
        cost = cost._replace(bytes_per_pixel=120 + 12 * settings.channels)
    most, reason = min([*_limits(settings, cost), *further_limits])
    notice = None
    # Sizes are rounded up. That alone must not count as going over the limit.
    if (asked.width - 1) * (asked.height - 1) > most or asked.pixels > 1.5 * most:
        width, height = _scaled(size, math.sqrt(most / size.pixels))
        asked = Size(min(width, most // height or 1), min(height, most))
        notice = f"Shrunk to {asked}: {reason} allows about {most:,} pixels."
    points = min(settings.superpixels or asked.pixels, asked.pixels)
    memory = asked.pixels * cost.bytes_per_pixel + points**2 * cost.bytes_per_pair
    memory += max((feature.memory for feature, _ in settings.features), default=0)
    return Plan(asked, settings.superpixels, memory, notice)


def _scaled(size: Size, scale: float) -> Size:
    # Round first, or a tiny floating-point error would make `ceil` add a whole pixel.
    return Size(*(max(1, math.ceil(round(side * scale, 9))) for side in size))


def _limits(settings: Settings, cost: Cost) -> list[tuple[int, str]]:
    limits = [(MOST_MEMORY // cost.bytes_per_pixel, "memory")]
    on_graph = any(feature.uses_superpixels for feature, _ in settings.features)
    if settings.superpixels or settings.smooth or on_graph:
        limits.append((_MOST_GRAPH_PIXELS, "finding superpixels"))
    if settings.superpixels:
        return limits
    if settings.split:
        limits.append((_MOST_SPLIT_PIXELS // len(settings.split), "this number of splits"))
    return [*limits, (cost.most_pixels, cost.reason)]
