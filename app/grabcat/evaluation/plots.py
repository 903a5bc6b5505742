"""Plots of a results table. Markers carry their row's number; HAC's are square."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Literal, NamedTuple

from grabcat.evaluation.svg import ACCENT, Axis, Drawing
from grabcat.evaluation.table import PARAMETERS, Row

Measure = Literal["accuracy", "seconds"]

_WIDTH = 360
_LABELS = 118  # the room for a parameter's values
_MOST_LETTERS = 18
_MOST_LANES = 4  # with more comparisons than this, markers lose their numbers
_MOST_NUMBERED = 40


class Plot(NamedTuple):
    name: str
    title: str
    svg: str


def effect_plots(rows: Sequence[Row], measure: Measure) -> list[Plot]:
    """For each parameter, the rows that differ in it alone, joined by a line."""
    comparisons = [_comparisons(rows, column) for column in range(len(PARAMETERS))]
    # One scale for all, so that the sizes of the effects can be compared.
    scale = _values([row for series in comparisons for group in series for row in group], measure)
    plots = []
    for column, parameter in enumerate(name.lower() for name in PARAMETERS):
        if comparisons[column]:
            title = f"{'Accuracy' if measure == 'accuracy' else 'Time'} by "
            title += "method and linkage" if parameter == "method" else parameter
            svg = _effect(comparisons[column], column, measure, scale, title)
            plots.append(Plot(f"{measure}-by-{parameter}", title, svg))
    return plots


def trade_off_plot(rows: Sequence[Row]) -> Plot:
    title, height, left, top, bottom = "Accuracy against time", 250, 42, 14, 224
    drawing = Drawing(_WIDTH, height, title)
    baseline = max(row.mean.baseline for row in rows if row.mean)
    accuracies, times = _values(rows, "accuracy"), _values(rows, "seconds")
    across = Axis.over(times, left, _WIDTH - 24, log=True)
    up = Axis.over([*accuracies, baseline], bottom, top)
    _grid_lines(drawing, across, top, bottom, _LABEL["seconds"])
    for tick in up.ticks:
        drawing.line([(across.start, up.place(tick)), (across.end, up.place(tick))], 0.15)
        drawing.text(left - 8, up.place(tick), _LABEL["accuracy"](tick), "end")
    level = up.place(baseline)
    drawing.line([(across.start, level), (across.end, level)], 0.8, stroke_dasharray="4 3")
    drawing.text(across.end, level - 9, "one segment", "end")
    for row, seconds, accuracy in zip(rows, times, accuracies, strict=True):
        _mark(drawing, row, across.place(seconds), up.place(accuracy), len(rows) <= _MOST_NUMBERED)
    return Plot("accuracy-against-time", title, str(drawing))


_LABEL: dict[Measure, Callable[[float], str]] = {
    "accuracy": lambda value: f"{value:.2f}",
    "seconds": lambda value: f"{value:g} s" if value >= 1 else f"{value * 1000:g} ms",
}


def _comparisons(rows: Sequence[Row], column: int) -> list[list[Row]]:
    alike: dict[Hashable, list[Row]] = defaultdict(list)
    for row in rows:
        alike[*row.parameters[:column], *row.parameters[column + 1 :], *row.extras].append(row)
    return [group for group in alike.values() if len(group) > 1]


def _effect(
    series: list[list[Row]], column: int, measure: Measure, scale: list[float], title: str
) -> str:
    in_order = sorted((row for group in series for row in group), key=lambda row: row.rank(column))
    values = list(dict.fromkeys(row.parameters[column] for row in in_order))
    lanes = len(series) if len(series) <= _MOST_LANES else 1
    band = max(30, 17 * lanes + 10)
    bottom = band * len(values) + 4
    drawing = Drawing(_WIDTH, bottom + 26, title)
    axis = Axis.over(scale, _LABELS + 14, _WIDTH - 24, log=measure == "seconds")
    _grid_lines(drawing, axis, 4, bottom, _LABEL[measure])
    for index, value in enumerate(values):
        words = value if len(value) <= _MOST_LETTERS else f"{value[: _MOST_LETTERS - 1]}…"
        drawing.text(_LABELS, 4 + band * (index + 0.5), words, "end")
        drawing.line(
            [(axis.start, 4 + band * (index + 1)), (axis.end, 4 + band * (index + 1))], 0.15
        )
    marks: list[tuple[Row, tuple[float, float]]] = []
    for lane, group in enumerate(series):
        group.sort(key=lambda row: values.index(row.parameters[column]))
        shift = 17 * (lane % lanes - (lanes - 1) / 2)
        heights = [4 + band * (values.index(row.parameters[column]) + 0.5) + shift for row in group]
        points = list(zip(map(axis.place, _values(group, measure)), heights, strict=True))
        drawing.line(points, 0.7, stroke=ACCENT, stroke_width="1.5")
        marks += zip(group, points, strict=True)
    for row, (x, y) in marks:
        _mark(drawing, row, x, y, numbered=len(series) <= _MOST_LANES)
    return str(drawing)


def _values(rows: Sequence[Row], measure: Measure) -> list[float]:
    return [getattr(row.mean, measure) for row in rows]


def _grid_lines(
    drawing: Drawing, axis: Axis, top: float, bottom: float, label: Callable[[float], str]
) -> None:
    free = 0.0  # where the last label ended
    for tick in axis.ticks:
        x, half_width = axis.place(tick), 3.7 * len(label(tick))
        drawing.line([(x, top), (x, bottom)], 0.15)
        if x - half_width > free:
            drawing.text(x, bottom + 14, label(tick), font_size="11")
            free = x + half_width


def _mark(drawing: Drawing, row: Row, x: float, y: float, numbered: bool) -> None:
    is_hac = row.first.settings.method == "hac"
    drawing.marker(x, y, str(row.number) * numbered, f"{row.number}: {row.title}", is_hac)
