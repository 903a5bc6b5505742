"""The lab's charts. Each dot is a link that sets the lab up."""

from collections.abc import Mapping
from urllib.parse import urlencode

from grabcat.lab.runs import SEEDS
from grabcat.lab.setup import LAST_STEP, LabState
from grabcat.lab.wording import short_number
from grabcat.runtime.chart import Axis, Drawing


def k_plot(values: dict[int, float], suggested: int, name: str, state: LabState) -> str:
    left, right, top, bottom = 15, 100, 8, 78
    drawing, width = Drawing(f"{name} against k"), (right - left) / len(values)
    up = Axis.over([0, *values.values()], bottom, top, parts=2)
    drawing.level_lines(up, (left, right), short_number)
    dots = [
        (left + width * (index + 0.5), up.place(value))
        for index, value in enumerate(values.values())
    ]
    drawing.line(dots, 0.6, stroke_width="1.5")
    for (k, value), (x, y) in zip(values.items(), dots, strict=True):
        tip = f"k = {k}: {name} {short_number(value)}{', suggested' if k == suggested else ''}"
        marks = {"data_k": str(k), "class": "suggested" if k == suggested else ""}
        link = _link(drawing, state, {"k": k}, tip, **marks)
        link.add("rect", x=x - width / 2, width=width, height=100, rx="4")
        link.add("circle", cx=x, cy=y, r="6" if k == suggested else "2.5")
        if k < 10 or k % 2 == 0 or k == suggested:  # two-digit labels would run together
            link.text(x, 93, str(k))
    return str(drawing)


def seeds_plot(
    init: str, title: str, inertias: list[float], ends: list[float] | None, state: LabState
) -> str:
    """A dot for each seed, placed by its J between the `ends`; without them, in the middle."""
    drawing = Drawing(f"Final J from {title}")
    for index, (seed, inertia) in enumerate(zip(SEEDS, inertias, strict=True)):
        changes = {"method": "kmeans", "init": init, "seed": seed}
        link = _link(drawing, state, changes, f"Seed {seed}: J = {short_number(inertia)}")
        x = Axis(ends, 2, 98, log=False).place(inertia) if ends else 50
        link.add("circle", cx=x, cy=14 + 3.8 * index, r="5")
    return str(drawing)


def _link(
    drawing: Drawing, state: LabState, changes: Mapping[str, object], tip: str, **attributes: str
) -> Drawing:
    changes = {**changes, "step": LAST_STEP}
    return drawing.link(state.link(**changes), tip, data_set=urlencode(changes), **attributes)
