"""Dot plots: a line for each thing compared, a dot for each variant, and panels side by side."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from crosstls.report import flights, standings, style
from crosstls.report.axes import Grouping
from crosstls.report.figures import marks
from crosstls.report.figures.marks import Metric
from crosstls.report.figures.sheet import Sheet, text_width
from crosstls.report.rows import Row
from crosstls.results.windows import AMPLIFICATION_LIMIT, QUIC_LIMIT, TCP_LIMIT, Limit
from crosstls.stats import Estimate

_MOST_LINES = 80
_MOST_PANELS = 5
_TITLE_CHARACTERS = 30
_WIDEST_LINEAR_SPAN = 12
_LIMIT_LINES = {TCP_LIMIT: "dashed", AMPLIFICATION_LIMIT: "solid", QUIC_LIMIT: "dotted"}


@dataclass(frozen=True)
class Panel:
    title: str
    metric: Metric
    rows: Sequence[Row]


def panels(conditions: Grouping, rows: Sequence[Row], metric: Metric) -> list[Panel]:
    return [Panel(title, metric, own) for title, own in conditions.split(rows).items()]


def cpu_panels(of: Panel) -> list[Panel]:
    """The same rows' CPU time at each end, where it is known."""
    metrics = (marks.SERVER_CPU, marks.CLIENT_CPU)
    return [Panel(of.title, metric, of.rows) for metric in metrics if any(map(metric.of, of.rows))]


def draw(sheet: Sheet, lines: Grouping, series: Grouping, all_panels: Sequence[Panel]) -> Sheet:
    shown = sheet.thin(all_panels, _MOST_PANELS, "panels")
    labels = sheet.thin(lines.labels, _MOST_LINES, "lines")
    grid = sheet.figure.subplots(1, len(shown), sharey=True, squeeze=False)
    places = {label: index for index, label in enumerate(labels)}
    by_unit: dict[str, list[Estimate]] = {}
    legend = marks.keys(series.labels)
    marked = standings.labels(lines.split(row for panel in all_panels for row in panel.rows))
    names = [marked.get(label, label) for label in labels]
    for plot, panel in zip(grid.flat, shown, strict=True):
        placed = [
            (places[lines.label(row)], row) for row in panel.rows if lines.label(row) in places
        ]
        drawn = by_unit.setdefault(panel.metric.unit, [])
        drawn += _dots(plot, panel.metric, series, placed)
        if panel.metric is marks.FLIGHT:
            limits = [(line, limit) for line, row in placed if (limit := flights.first_limit(row))]
            drawn += [Estimate(limit.size / 1000) for _, limit in limits]
            legend += _limits(plot, limits)
        plot.set_title(textwrap.fill(panel.title, _TITLE_CHARACTERS))
        stripe(plot, names)
    for plot, panel in zip(grid.flat, shown, strict=True):
        _scale(plot, by_unit[panel.metric.unit], crowded=len(shown) > 1)
    marks.explain(sheet)
    line_height = max(0.17, 0.075 * len(series.labels), min(0.36, 4 / len(labels)))
    width = max(8, text_width(names) + 0.5 + 2.7 * len(shown))
    return sheet.finish(width, 1 + line_height * len(labels), legend)


def stripe(plot: Axes, labels: Sequence[str]) -> None:
    """Name the lines from the top down, and shade every other one."""
    for index in range(0, len(labels), 2):
        plot.axhspan(index - 0.5, index + 0.5, color=style.WASH, linewidth=0, zorder=0)
    plot.set_yticks(range(len(labels)), labels)
    plot.set_ylim(len(labels) - 0.5, -0.5)
    plot.tick_params(axis="y", length=0, labelsize=8.5)
    plot.grid(axis="x")


def _dots(
    plot: Axes, metric: Metric, series: Grouping, placed: Sequence[tuple[int, Row]]
) -> list[Estimate]:
    everything, count = [], len(series.labels)
    for index, label in enumerate(series.labels):
        # Each series has its own place in a line, so that equal values do not hide each other.
        shift = (index - (count - 1) / 2) * min(0.28, 0.8 / count)
        own = [(line + shift, row) for line, row in placed if series.label(row) == label]
        everything += marks.points(plot, metric, own, marks.look(index), horizontal=True)
    plot.set_xlabel(metric.label)
    return everything


def _limits(plot: Axes, limits: Sequence[tuple[int, Limit]]) -> list[Line2D]:
    """Draw each line's limits across it, and return their keys."""
    keys = []
    for name, dashes in _LIMIT_LINES.items():
        look: dict[str, Any] = {"color": style.INK, "linewidth": 0.9, "linestyle": dashes}
        if own := sorted({(line, each.size / 1000) for line, each in limits if each.name == name}):
            heights, sizes = np.array(own).T
            plot.vlines(sizes, heights - 0.5, heights + 0.5, **look)
            keys.append(Line2D([], [], label=name, **look))
    return keys


def _scale(plot: Axes, estimates: Sequence[Estimate], crowded: bool) -> None:
    low, high = marks.reach(estimates) if estimates else (1, 1)
    if high / low > _WIDEST_LINEAR_SPAN:
        plot.set(xscale="log", xlim=(low / 1.25, high * 1.25))
        style.log_ticks(plot.xaxis, crowded)
    else:
        plot.set_xlim(0, high * 1.06)
        plot.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
