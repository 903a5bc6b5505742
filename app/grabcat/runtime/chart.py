"""Charts as SVG, drawn in the colour of the text around them."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

Point = tuple[float, float]

ACCENT = "#d9550f"  # visible on both light and dark backgrounds
_MARKER = 3.5  # half of a marker's width
_LABEL_ROOM = 12


class Drawing:
    """An SVG drawing.

    With a `size`, coordinates lie in a box of that size, and the whole drawing scales, including
    its text. Without one, they are percentages of the space on the page, and text does not scale.
    """

    def __init__(self, description: str, size: tuple[int, int] | None = None) -> None:
        self._root = Element("svg", {"aria-label": description, "role": "img" if size else "group"})
        self._unit = "" if size else "%"
        if size:
            self._root.attrib |= {
                "xmlns": "http://www.w3.org/2000/svg",
                "viewBox": f"0 0 {size[0]} {size[1]}",
                "font-family": "system-ui, sans-serif",
                "font-size": "12",
                "fill": "currentColor",
            }

    def link(self, tip: str, **attributes: str) -> "Drawing":
        """Return a group whose shapes show `tip` as a tooltip. An `href` makes it a link."""
        inner = copy.copy(self)
        inner._root = self.add("a" if "href" in attributes else "g", **attributes)
        inner.add("title").text = tip
        return inner

    def add(self, tag: str, **attributes: str | float) -> Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{value:.4g}{self._unit}"
            for name, value in attributes.items()
        }
        return SubElement(self._root, tag, written)

    def text(self, x: float, y: float, words: str, anchor: str = "middle", **more: str) -> None:
        self.add("text", x=x, y=y, dy="4", text_anchor=anchor, **more).text = words

    def line(self, points: list[Point], opacity: float, **more: str) -> None:
        style = {"stroke": "currentColor", "opacity": str(opacity)} | more
        for (x1, y1), (x2, y2) in pairwise(points):
            self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, **style)

    def level_lines(
        self, axis: "Axis", across: tuple[float, float], label: Callable[[float], str], **style: str
    ) -> None:
        """Draw a faint horizontal line at each tick of a vertical axis, labelled on the left."""
        for tick in axis.ticks:
            y = axis.place(tick)
            self.line([(across[0], y), (across[1], y)], 0.15)
            self.text(across[0], y, label(tick), "end", dx="-8", **style)

    def marker(self, point: Point, tip: str, square: bool) -> None:
        box = {"x": point[0] - _MARKER, "y": point[1] - _MARKER}
        box |= {"width": 2 * _MARKER, "height": 2 * _MARKER}
        shape = self.add("rect", rx=0 if square else _MARKER, fill=ACCENT, **box)
        SubElement(shape, "title").text = tip

    def label(self, point: Point, place: Point, words: str) -> None:
        """Write a short label at `place`. If that is far from `point`, join them with a line."""
        if (distance := math.dist(point, place)) > _LABEL_ROOM + 1:
            x, y = (b + (a - b) * 6 / distance for a, b in zip(point, place, strict=True))
            self.line([point, (x, y)], 0.5, stroke_width="0.75")
        self.text(*place, words, font_size="10")

    def __str__(self) -> str:
        return tostring(self._root, encoding="unicode")


def shortened(words: str, most_letters: int) -> str:
    return words if len(words) <= most_letters else f"{words[: most_letters - 1]}…"


def label_places(points: list[Point]) -> list[Point]:
    """Choose a place near each point for its label, away from all points and earlier labels."""
    ways = [(0, -1), (0, 1), (1, 0), (-1, 0), (0.7, -0.7), (-0.7, -0.7), (0.7, 0.7), (-0.7, 0.7)]
    taken = list(points)
    for x, y in points:
        around = [
            (x + across * ring * _LABEL_ROOM, y + down * ring * _LABEL_ROOM)
            for ring in (1, 2, 3)
            for across, down in ways
        ]
        clear = (one for one in around if all(math.dist(one, t) > _LABEL_ROOM - 1 for t in taken))
        taken.append(next(clear, around[0]))
    return taken[len(points) :]


@dataclass(frozen=True)
class Axis:
    ticks: list[float]  # the first and last ticks are the ends of the axis
    start: float
    end: float
    log: bool

    @classmethod
    def over(
        cls, values: list[float], start: float, end: float, log: bool = False, parts: int = 4
    ) -> "Axis":
        """Make an axis that covers `values`. A linear axis gets about `parts` steps."""
        low, high = min(values), max(values)
        ticks = _log_ticks(low, high) if log else _ticks(low, high, parts)
        return cls(ticks, start, end, log)

    def place(self, value: float) -> float:
        low, at, high = (
            math.log(max(one, _LEAST)) if self.log else one
            for one in (self.ticks[0], value, self.ticks[-1])
        )
        return self.start + (self.end - self.start) * (at - low) / (high - low)


_LEAST = 1e-5
_STEPS = [digit * 10.0**power for power in range(-5, 15) for digit in (1, 2, 5)]


def _ticks(low: float, high: float, parts: int) -> list[float]:
    step = next(step for step in _STEPS if step >= max((high - low) / parts, 0.01))
    last = math.ceil(round(high / step, 6))
    return [index * step for index in range(min(math.floor(low / step), last - 1), last + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    steps = _STEPS if high < 30 * low else _STEPS[::3]
    first = max((step for step in steps if step <= low), default=steps[0])
    last = min(step for step in steps if step > max(high, first))
    return [step for step in steps if first <= step <= last]
