"""Plots of a results table."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

from grabcat.runtime.chart import ACCENT, Axis, Drawing, Point, label_places, shortened
from grabcat.runtime.wording import duration
from grabcat.scoring.table import PARAMETERS, Row
from grabcat.segmentation.wording import in_words, with_k

Measure = Literal["accuracy", "seconds"]

_WIDTH = 360
_LABELS_END = 132  # a parameter's values are written to the left of this
_EFFECT_AXIS = 144, 294  # leaves room for exact values on the right
_LINE = 19
_MOST_LISTED = 24  # rows in one plot; with more, comparisons are drawn over each other
_MOST_NUMBERED = 40
_SHAPES = "Square marks are GrabCat’s HAC, and round ones the other methods."
_OVERLAID = "A line joins rows of the table that differ in only one parameter.", _SHAPES
_JOINED = *_OVERLAID, "The bold numbers are row numbers."


class Plot(NamedTuple):
    name: str
    title: str
    svg: str
    key: tuple[str, ...]  # sentences on how to read it


def effect_plots(rows: Sequence[Row], measure: Measure) -> list[Plot]:
    """One plot for each parameter, of the groups of rows that differ only in that parameter."""
    rows = _with_settings(rows)
    comparisons = [_comparisons(rows, column) for column in range(len(PARAMETERS))]
    # One scale for all, so that the sizes of the effects can be compared.
    scale = _values([row for groups in comparisons for group in groups for row in group], measure)
    plots = []
    for column, parameter in enumerate(name.lower() for name in PARAMETERS):
        if groups := comparisons[column]:
            title = f"{'Accuracy' if measure == 'accuracy' else 'Time'} by "
            title += "method and linkage" if parameter == "method" else parameter
            draw = _listed if sum(map(len, groups)) <= _MOST_LISTED else _overlaid
            svg = str(draw(groups, column, measure, scale, title))
            plots.append(
                Plot(
                    f"{measure}-by-{parameter}",
                    title,
                    svg,
                    _JOINED if draw is _listed else _OVERLAID,
                )
            )
    return plots


def trade_off_plots(rows: Sequence[Row]) -> list[Plot]:
    """One plot, or none if no row has a time."""
    if not (rows := _with_settings(rows)):
        return []
    title, height, left, top, bottom = "Accuracy against time", 250, 42, 14, 224
    drawing = Drawing(title, (_WIDTH, height))
    baseline = max(row.mean.baseline for row in rows if row.mean)
    accuracies, times = _values(rows, "accuracy"), _values(rows, "seconds")
    across = Axis.over(times, left, _WIDTH - 24, log=True)
    up = Axis.over([*accuracies, baseline], bottom, top)
    _grid_lines(drawing, across, [(top, bottom)], "seconds")
    drawing.level_lines(up, (across.start, across.end), "{:.2f}".format, font_size="11")
    level = up.place(baseline)
    drawing.line([(across.start, level), (across.end, level)], 0.8, stroke_dasharray="4 3")
    below = level + 16 < bottom  # put the label under the line if there is room
    drawing.text(across.end, level + (9 if below else -9), "one segment", "end", font_size="11")
    points = list(zip(map(across.place, times), map(up.place, accuracies), strict=True))
    numbered, key = list(range(len(rows))), "In the time plot, each mark has its row’s number."
    if len(rows) > _MOST_NUMBERED:
        numbered = _unbeaten(times, accuracies)
        key = "In the time plot, a row is numbered only if no other is faster and more accurate."
    places = label_places([points[index] for index in numbered])
    for index, place in zip(numbered, places, strict=True):
        drawing.label(points[index], place, str(rows[index].number))
    for row, point in zip(rows, points, strict=True):
        _mark(drawing, row, point)
    return [Plot("accuracy-against-time", title, str(drawing), (key, _SHAPES))]


def _with_settings(rows: Sequence[Row]) -> list[Row]:
    """Leave out imported label maps, which have no parameters and no time."""
    return [row for row in rows if row.first.settings]


def _unbeaten(times: list[float], accuracies: list[float]) -> list[int]:
    """The Pareto front."""
    front: list[int] = []
    for index in sorted(range(len(times)), key=times.__getitem__):
        if not front or accuracies[index] >= accuracies[front[-1]]:
            front.append(index)
    return front


def _comparisons(rows: Sequence[Row], column: int) -> list[list[Row]]:
    alike: dict[Hashable, dict[Hashable, Row]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: row.rank(column)):
        # The features' order has no effect, so their cell is not compared as text.
        cells: list[Hashable] = [frozenset(row.parameters[0].split(", ")), *row.parameters[1:]]
        others = cells[:column] + cells[column + 1 :]
        alike[*others, *row.extras].setdefault(cells[column], row)
    groups = ([*group.values()] for group in alike.values() if len(group) > 1)
    return sorted(groups, key=lambda group: min(row.number for row in group))


def _listed(
    groups: list[list[Row]], column: int, measure: Measure, scale: list[float], title: str
) -> Drawing:
    """Draw one line of text for each row, under a heading with its group's fixed parameters."""
    drawing = Drawing(title, (_WIDTH, _LINE * sum(len(group) + 1 for group in groups) + 26))
    axis = Axis.over(scale, *_EFFECT_AXIS, log=measure == "seconds")
    y, spans = -_LINE / 2, []
    for group in groups:
        y += _LINE
        fixed = shortened(in_words(group[0].parameters, without=column), 60)
        drawing.text(0, y + 2, fixed, "start", font_size="10.5", opacity="0.75")
        spans.append((y + _LINE / 2, y + _LINE * (len(group) + 0.5)))
        points = []
        for row, value in zip(group, _values(group, measure), strict=True):
            y += _LINE
            drawing.text(0, y, str(row.number), "start", font_weight="600")
            words = row.parameters[column]
            words = with_k(words) if PARAMETERS[column] == "k" else words
            drawing.text(26, y, shortened(words, 16), "start")
            drawing.text(
                _WIDTH - 4, y, duration(value) if measure == "seconds" else f"{value:.3f}", "end"
            )
            points.append((axis.place(value), y))
        _join(drawing, group, points)
    _grid_lines(drawing, axis, spans, measure)
    return drawing


def _overlaid(
    groups: list[list[Row]], column: int, measure: Measure, scale: list[float], title: str
) -> Drawing:
    """Draw all the groups over each other, with one height for each value of the parameter."""
    in_order = sorted((row for group in groups for row in group), key=lambda row: row.rank(column))
    values = dict.fromkeys(row.parameters[column] for row in in_order)
    heights = {value: 30 * index + 19 for index, value in enumerate(values)}
    bottom = 30 * len(values) + 4
    drawing = Drawing(title, (_WIDTH, bottom + 26))
    axis = Axis.over(scale, *_EFFECT_AXIS, log=measure == "seconds")
    _grid_lines(drawing, axis, [(4, bottom)], measure)
    for value, y in heights.items():
        drawing.text(_LABELS_END, y, shortened(value, 19), "end")
    for group in groups:
        across = map(axis.place, _values(group, measure))
        down = (heights[row.parameters[column]] for row in group)
        _join(drawing, group, list(zip(across, down, strict=True)))
    return drawing


def _values(rows: Sequence[Row], measure: Measure) -> list[float]:
    return [getattr(row.mean, measure) for row in rows]


def _grid_lines(
    drawing: Drawing, axis: Axis, spans: list[tuple[float, float]], measure: Measure
) -> None:
    """Draw vertical grid lines across each span of heights, with labels under the last span."""
    free = 0.0  # where the last label ended
    for tick in axis.ticks:
        x, label = axis.place(tick), duration(tick) if measure == "seconds" else f"{tick:.2f}"
        for top, bottom in spans:
            drawing.line([(x, top), (x, bottom)], 0.15)
        if x - (half_width := 3.7 * len(label)) > free:
            drawing.text(x, spans[-1][1] + 12, label, font_size="11")
            free = x + half_width


def _join(drawing: Drawing, group: list[Row], points: list[Point]) -> None:
    drawing.line(points, 0.6, stroke=ACCENT, stroke_width="1.5")
    for row, point in zip(group, points, strict=True):
        _mark(drawing, row, point)


def _mark(drawing: Drawing, row: Row, point: Point) -> None:
    drawing.marker(point, f"{row.number}: {row.title}", square=row.parameters[2].startswith("HAC"))
