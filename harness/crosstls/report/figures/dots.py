"""Dot plots: a line for each thing compared, a dot for each variant, and panels side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from crosstls.report import style
from crosstls.report.axes import Grouping
from crosstls.report.figures import marks
from crosstls.report.figures.marks import Metric
from crosstls.report.figures.sheet import INTERVALS, Sheet, text_width
from crosstls.report.rows import Row

_MOST_LINES = 80
_MOST_PANELS = 5
_WIDEST_LINEAR_SPAN = 12


@dataclass(frozen=True)
class Panel:
    title: str
    metric: Metric
    rows: Sequence[Row]


def panels(conditions: Grouping, rows: Sequence[Row], metric: Metric) -> list[Panel]:
    return [Panel(title, metric, own) for title, own in conditions.split(rows).items()]


def draw(sheet: Sheet, lines: Grouping, series: Grouping, all_panels: Sequence[Panel]) -> Sheet:
    shown = sheet.thin(all_panels, _MOST_PANELS, "panels")
    labels = sheet.thin(lines.labels, _MOST_LINES, "lines")
    grid = sheet.figure.subplots(1, len(shown), sharey=True, squeeze=False)
    places = {label: index for index, label in enumerate(labels)}
    for plot, panel in zip(grid.flat, shown, strict=True):
        rows = [row for row in panel.rows if lines.label(row) in places]
        _dots(plot, panel.metric, series, [(places[lines.label(row)], row) for row in rows])
        if plot.get_xscale() == "log":
            style.log_ticks(plot.xaxis, crowded=len(shown) > 1)
        plot.set_title(panel.title)
        stripe(plot, labels)
    sheet.notes.append(INTERVALS)
    line_height = max(0.17, 0.075 * len(series.labels), min(0.36, 4 / len(labels)))
    width = max(8, text_width(labels) + 0.5 + 2.7 * len(shown))
    return sheet.finish(width, 1 + line_height * len(labels), marks.keys(series.labels))


def stripe(plot: Axes, labels: Sequence[str]) -> None:
    """Name the lines from the top down, and shade every other one."""
    for index in range(0, len(labels), 2):
        plot.axhspan(index - 0.5, index + 0.5, color=style.WASH, linewidth=0, zorder=0)
    plot.set_yticks(range(len(labels)), labels)
    plot.set_ylim(len(labels) - 0.5, -0.5)
    plot.tick_params(axis="y", length=0, labelsize=8.5)
    plot.grid(axis="x")


def offset(index: int, count: int) -> float:
    """Where in its line a series goes, so that equal values do not hide each other."""
    return (index - (count - 1) / 2) * min(0.28, 0.8 / count)


def _dots(plot: Axes, metric: Metric, series: Grouping, placed: Sequence[tuple[int, Row]]) -> None:
    everything = []
    for index, label in enumerate(series.labels):
        shift = offset(index, len(series.labels))
        found = [
            (line + shift, estimate)
            for line, row in placed
            if series.label(row) == label and (estimate := metric.of(row))
        ]
        heights, estimates = [at for at, _ in found], [each for _, each in found]
        plot.plot([each.value for each in estimates], heights, ls="none", **marks.look(index))
        marks.whiskers(plot, heights, estimates, style.colour(index), horizontal=True)
        everything += estimates
    low, high = marks.reach(everything) if everything else (1, 1)
    if high / low > _WIDEST_LINEAR_SPAN:
        plot.set_xscale("log")
        plot.set_xlim(low / 1.25, high * 1.25)
    else:
        plot.set_xlim(0, high * 1.06)
        plot.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    plot.set_xlabel(metric.label)
