"""Small SVG drawings that take their ink from the text around them."""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

Point = tuple[float, float]

ACCENT = "#d9550f"  # shows on light and dark grounds
_MARKER = 3.5  # half its side
_LABEL_ROOM = 12


class Drawing:
    def __init__(self, width: int, height: int, description: str) -> None:
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._root.attrib |= {
            "viewBox": f"0 0 {width} {height}",
            "aria-label": description,
            "font-family": "system-ui, sans-serif",
            "font-size": "12",
            "fill": "currentColor",
        }

    def add(self, tag: str, **attributes: str | float) -> Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{value:.4g}"
            for name, value in attributes.items()
        }
        return SubElement(self._root, tag, written)

    def text(self, x: float, y: float, words: str, anchor: str = "middle", **more: str) -> None:
        self.add("text", x=x, y=y + 4, text_anchor=anchor, **more).text = words

    def line(self, points: list[Point], opacity: float, **more: str) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        style = {"fill": "none", "stroke": "currentColor"} | more
        self.add("polyline", points=path, opacity=opacity, **style)

    def marker(self, point: Point, tip: str, square: bool) -> None:
        box = {"x": point[0] - _MARKER, "y": point[1] - _MARKER}
        box |= {"width": 2 * _MARKER, "height": 2 * _MARKER}
        shape = self.add("rect", rx=0 if square else _MARKER, fill=ACCENT, **box)
        SubElement(shape, "title").text = tip

    def label(self, point: Point, place: Point, words: str) -> None:
        """A few letters at `place`, tied to their point if it is not the next thing to them."""
        if (distance := math.dist(point, place)) > _LABEL_ROOM + 1:
            x, y = (b + (a - b) * 6 / distance for a, b in zip(point, place, strict=True))
            self.line([point, (x, y)], 0.5, stroke_width="0.75")
        self.text(*place, words, font_size="10")

    def __str__(self) -> str:
        return tostring(self._root, encoding="unicode")


def shortened(words: str, most_letters: int) -> str:
    return words if len(words) <= most_letters else f"{words[: most_letters - 1]}…"


def label_places(points: list[Point]) -> list[Point]:
    """For each point, the nearest place that is clear of the points and of earlier labels."""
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
    ticks: list[float]  # the first and last are its ends
    start: float
    end: float
    log: bool

    @classmethod
    def over(cls, values: list[float], start: float, end: float, log: bool = False) -> "Axis":
        ticks = _log_ticks(min(values), max(values)) if log else _ticks(min(values), max(values))
        return cls(ticks, start, end, log)

    def place(self, value: float) -> float:
        low, at, high = (
            math.log(max(one, _LEAST)) if self.log else one
            for one in (self.ticks[0], value, self.ticks[-1])
        )
        return self.start + (self.end - self.start) * (at - low) / (high - low)


_LEAST = 1e-5
_STEPS = [digit * 10.0**power for power in range(-5, 6) for digit in (1, 2, 5)]


def _ticks(low: float, high: float) -> list[float]:
    step = next(step for step in _STEPS if step >= max((high - low) / 4, 0.01))
    last = math.ceil(round(high / step, 6))
    return [index * step for index in range(min(math.floor(low / step), last - 1), last + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    steps = _STEPS if high < 30 * low else _STEPS[::3]
    first = max((step for step in steps if step <= low), default=steps[0])
    last = min(step for step in steps if step > max(high, first))
    return [step for step in steps if first <= step <= last]
