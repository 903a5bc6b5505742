"""The lab's charts. Each dot is a link that sets the lab up."""

from collections.abc import Mapping
from urllib.parse import urlencode

from grabcat.lab.runs import SEEDS
from grabcat.lab.setup import LAST_STEP, LabState
from grabcat.lab.wording import short_number
from grabcat.runtime.chart import Axis, Drawing


def k_plot(values: dict[int, float], suggested: int, name: str, state: LabState | None) -> str:
    """Without a `state`, the dots are not links."""
    left, right, top, bottom = 17, 100, 6, 78
    drawing, width = Drawing(f"{name} against k"), (right - left) / len(values)
    # J is measured from zero. The silhouette varies little, and would look flat.
    up = Axis.over([*values.values(), *[0] * (name == "J")], bottom, top, parts=3)
    drawing.level_lines(up, (left, right), _tick)
    drawing.line([(left, top), (left, bottom), (right, bottom)], 0.7)
    drawing.text((left + right) / 2, 96, "k, the number of clusters")
    dots = [
        (left + width * (index + 0.5), up.place(value))
        for index, value in enumerate(values.values())
    ]
    drawing.line(dots, 0.6, stroke_width="1.5")
    for (k, value), (x, y) in zip(values.items(), dots, strict=True):
        tip = f"k = {k}: {name} {short_number(value)}{', suggested' if k == suggested else ''}"
        marks = {"data_k": str(k), "class": "suggested" if k == suggested else ""}
        link = _link(drawing, state, {"init": "elbow", "k": k}, tip, **marks)
        link.add("rect", x=x - width / 2, width=width, height=90, rx="4")
        link.add("circle", cx=x, cy=y, r="6" if k == suggested else "3.5")
        if k < 10 or k % 2 == 0:  # two-digit labels would run together
            link.text(x, 85, str(k))
    return str(drawing)


def _tick(value: float) -> str:
    return short_number(value).replace(" million", "M").replace(" billion", "B")


def seeds_plot(
    init: str, title: str, inertias: list[float], ends: list[float] | None, state: LabState | None
) -> str:
    """A dot for each seed, placed by its J between the `ends`; without them, in the middle."""
    drawing = Drawing(f"Final J from {title}")
    for index, (seed, inertia) in enumerate(zip(SEEDS, inertias, strict=True)):
        changes = {"init": init, "seed": seed}
        link = _link(drawing, state, changes, f"Seed {seed}: J = {short_number(inertia)}")
        x = Axis(ends, 2, 98, log=False).place(inertia) if ends else 50
        link.add("circle", cx=x, cy=14 + 3.8 * index, r="5")
    return str(drawing)


def _link(
    drawing: Drawing,
    state: LabState | None,
    changes: Mapping[str, object],
    tip: str,
    **attributes: str,
) -> Drawing:
    changes = {"method": "kmeans", **changes, "step": LAST_STEP}
    if state:
        attributes |= {"href": state.link(**changes), "data_set": urlencode(changes)}
    return drawing.link(tip, **attributes)
