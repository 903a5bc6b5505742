"""Small SVG drawings that take their ink from the text around them."""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

ACCENT = "#c2450f"  # shows on light and dark grounds, and carries white text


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

    def line(self, points: list[tuple[float, float]], opacity: float, **more: str) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        style = {"fill": "none", "stroke": "currentColor"} | more
        self.add("polyline", points=path, opacity=opacity, **style)

    def marker(self, x: float, y: float, label: str, tip: str, square: bool = False) -> None:
        """Without a label it is a small dot."""
        half = 8 if label else 3.5
        box = {"x": x - half, "y": y - half, "width": 2 * half, "height": 2 * half}
        shape = self.add("rect", rx=1 if square else half, fill=ACCENT, stroke="#fff", **box)
        SubElement(shape, "title").text = tip
        if label:
            self.text(x, y - 0.5, label, fill="#fff", font_size="10", pointer_events="none")

    def __str__(self) -> str:
        return tostring(self._root, encoding="unicode")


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
