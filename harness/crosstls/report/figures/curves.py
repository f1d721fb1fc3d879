"""Curves along a numeric axis: loss, padding, and the number of clients."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from crosstls.report import axes, bottleneck, style
from crosstls.report.axes import Axis
from crosstls.report.figures import marks
from crosstls.report.figures.marks import Metric
from crosstls.report.figures.sheet import INTERVALS, Sheet
from crosstls.report.rows import Row, timed

_MOST_CURVES = 12
_MOST_PANEL_ROWS = 4
_SAMPLES_FOR_P99 = 300
_BOTTLENECK_MARKS: dict[str, dict[str, Any]] = {
    bottleneck.WAITING: {"marker": "o", "markerfacecolor": "white"},
    bottleneck.SERVER: {"marker": "s"},
    bottleneck.CLIENT: {"marker": "^", "markersize": 6},
    bottleneck.UNSEEN: {"marker": "D"},
    bottleneck.LINK: {"marker": "X", "markersize": 7},
}


@dataclass(frozen=True)
class Curves:
    """A panel for each metric, and a row of panels for each of the remaining conditions."""

    along: Axis
    label: str
    metrics: Sequence[Metric]
    logarithmic: bool = True
    mark: Callable[[Row], dict[str, Any]] | None = None
    """A point's own look, where its shape says something about it."""

    def swept(self, all_rows: Sequence[Row]) -> list[Row]:
        """The rows that lie on a curve of two points or more."""
        rows = timed(all_rows)
        curves = axes.split(rows, axes.without((*axes.SUBJECT, *axes.CONDITION), self.along))
        return [row for own in curves.values() if self.along.varies(own) for row in own]

    def draw(self, sheet: Sheet, rows: Sequence[Row], more_keys: Sequence[Line2D] = ()) -> Sheet:
        subjects = axes.subjects(rows, self.along)
        labels = sheet.thin(subjects.labels, _MOST_CURVES, "curves")
        conditions = list(axes.conditions(rows, self.along).split(rows).items())
        conditions = sheet.thin(conditions, _MOST_PANEL_ROWS, "settings")
        metrics = [metric for metric in self.metrics if any(map(metric.of, rows))]
        grid = sheet.figure.subplots(len(conditions), len(metrics), squeeze=False)
        for plots, (title, own) in zip(grid, conditions, strict=True):
            by_subject = subjects.split(sorted(own, key=self.along.value))
            plots[0].set_title(title)
            for plot, metric in zip(plots, metrics, strict=True):
                self._panel(plot, metric, [by_subject.get(label, []) for label in labels])
        legend = marks.keys(labels, "solid")
        if self.mark:
            for key in legend:
                key.set_marker("none")
        sheet.notes.append(INTERVALS)
        width = max(8, 4.1 * len(metrics))
        return sheet.finish(width, 3.3 * len(conditions), [*legend, *more_keys])

    def _panel(self, plot: Axes, metric: Metric, curves: Sequence[Sequence[Row]]) -> None:
        everything = []
        for index, curve in enumerate(curves):
            points = [(row, estimate) for row in curve if (estimate := metric.of(row))]
            places = [self.along.value(row) for row, _ in points]
            estimates = [estimate for _, estimate in points]
            plot.plot(places, [each.value for each in estimates], color=style.colour(index))
            for at, (row, estimate) in zip(places, points, strict=True):
                look = marks.look(index) | (self.mark(row) if self.mark else {})
                plot.plot(at, estimate.value, zorder=3, **look)
            marks.whiskers(plot, places, estimates, style.colour(index))
            everything += estimates
        if not everything:  # As for the CPU time of a remote server, beside a local run.
            plot.set_axis_off()
            return
        low, high = marks.reach(everything)
        if self.logarithmic:
            plot.set(yscale="log", ylim=(low / 1.15, high * 1.15))
            style.log_ticks(plot.yaxis)
        else:
            room = 0.08 * (high - low) + 0.01 * high
            plot.set_ylim(low - room, high + room)
        if self.along is axes.CLIENTS:
            plot.set_xscale("log", base=2)
            plot.xaxis.set_major_formatter("{x:g}")
        plot.set(xlabel=self.label, ylabel=metric.label)
        plot.grid()


def loss(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    curves = Curves(axes.LOSS, "Packets lost, each way (%)", (marks.MEDIAN, marks.P95, marks.P99))
    if rows := curves.swept(all_rows):
        sheet = Sheet("loss", "Tail latency against packet loss", axes.setting(rows))
        if (fewest := min(row.stats.handshakes for row in rows)) < _SAMPLES_FOR_P99:
            sheet.notes.append(f"A cell has only {fewest} handshakes, so its p99 is a rough one.")
        yield curves.draw(sheet, rows)


def padding(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    curves = Curves(axes.PADDING, "Bytes added to the leaf certificate", (marks.MEDIAN,), False)
    if rows := curves.swept(all_rows):
        sheet = Sheet("padding", "Handshake time against certificate padding", axes.setting(rows))
        sheet.notes.append("The time axis does not start at zero.")
        yield curves.draw(sheet, rows)


def capacity(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    def limit(row: Row) -> str:
        return row.stats.bottleneck or bottleneck.WAITING

    curves = Curves(
        axes.CLIENTS,
        "Concurrent clients",
        (marks.RATE, marks.P99, marks.SERVER_CPU),
        mark=lambda row: _BOTTLENECK_MARKS[limit(row)],
    )
    if not (rows := curves.swept(all_rows)):
        return
    sheet = Sheet("capacity", "Server capacity", axes.setting(rows))
    sheet.notes.append("A point's shape names what limits the rate.")
    if not any(row.site for row in rows):
        sheet.notes.append("Clients and server share one host's cores.")
    limits = Counter(map(limit, rows))
    others = [
        f"the {name} in {limits[name]}"
        for name in (bottleneck.CLIENT, bottleneck.LINK)
        if limits[name]
    ]
    if others:
        sheet.warn(
            f"Of {len(rows)} capacity cells, the bottleneck is {' and '.join(others)}: "
            "there, the server alone could do more."
        )
    shapes = [
        Line2D([], [], label=_limit_label(name), color=style.INK, linestyle="none", **look)
        for name, look in _BOTTLENECK_MARKS.items()
        if limits[name]
    ]
    yield curves.draw(sheet, rows, shapes)


def _limit_label(name: str) -> str:
    return name if name == bottleneck.WAITING else f"limit: {name}"
