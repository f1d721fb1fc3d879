"""Curves along a numeric axis: loss, padding, and the number of clients."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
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

Look = dict[str, Any]

_MOST_CURVES = 12
_MOST_PANEL_ROWS = 4
_SAMPLES_FOR_P99 = 300
_SERVER_LINES = {"probe": "solid", "nginx": "dashed", "s_server": "dotted"}
_BOTTLENECK_MARKS: dict[str, Look] = {
    bottleneck.WAITING: {"marker": "o", "markerfacecolor": "white"},
    bottleneck.SERVER: {"marker": "s"},
    bottleneck.CLIENT: {"marker": "^", "markersize": 6},
    bottleneck.ELSEWHERE: {"marker": "v", "markersize": 6},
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
    mark: Callable[[Row], Look] | None = None
    """A point's own look, where its shape says something about it."""

    def swept(self, all_rows: Sequence[Row]) -> list[Row]:
        """The rows that lie on a curve of two points or more."""
        rows = timed(all_rows)
        curves = axes.split(rows, axes.without((*axes.SUBJECT, *axes.CONDITION), self.along))
        return [row for own in curves.values() if self.along.varies(own) for row in own]

    def draw(self, sheet: Sheet, rows: Sequence[Row], more_keys: Sequence[Line2D] = ()) -> Sheet:
        subjects = axes.subjects(rows, self.along)
        labels = sheet.thin(subjects.labels, _MOST_CURVES, "curves")
        looks = self._looks(subjects.split(rows), labels)
        conditions = list(axes.conditions(rows, self.along).split(rows).items())
        conditions = sheet.thin(conditions, _MOST_PANEL_ROWS, "settings")
        metrics = [metric for metric in self.metrics if any(map(metric.of, rows))]
        grid = sheet.figure.subplots(len(conditions), len(metrics), squeeze=False)
        for plots, (title, own) in zip(grid, conditions, strict=True):
            by_subject = subjects.split(sorted(own, key=self.along.value))
            plots[0].set_title(title)
            for plot, metric in zip(plots, metrics, strict=True):
                self._panel(plot, metric, [(by_subject.get(n, []), looks[n]) for n in labels])
        legend = [Line2D([], [], label=label, **looks[label]) for label in labels]
        if self.mark:
            for key in legend:
                key.set_marker("none")
        sheet.notes.append(INTERVALS)
        width = max(8, 4.1 * len(metrics))
        return sheet.finish(width, 3.3 * len(conditions), [*legend, *more_keys])

    def _looks(self, curves: Mapping[str, Sequence[Row]], labels: Sequence[str]) -> dict[str, Look]:
        """Curves that differ only in the server share a colour, and differ in their dashes."""
        rows = [curves[label][0] for label in labels]
        kinds = axes.subjects(rows, self.along, axes.SERVER)
        return {
            label: marks.look(kinds.labels.index(kinds.label(row)))
            | {"linestyle": _SERVER_LINES[row.cell.server]}
            for label, row in zip(labels, rows, strict=True)
        }

    def _panel(self, plot: Axes, metric: Metric, curves: Sequence[tuple[list[Row], Look]]) -> None:
        everything = []
        for curve, look in curves:
            points = [(row, estimate) for row in curve if (estimate := metric.of(row))]
            places = [self.along.value(row) for row, _ in points]
            estimates = [estimate for _, estimate in points]
            line: Look = look | {"marker": "none"}
            plot.plot(places, [each.value for each in estimates], **line)
            for at, (row, estimate) in zip(places, points, strict=True):
                own = self.mark(row) if self.mark else {}
                plot.plot(at, estimate.value, zorder=3, **look | own)
            marks.whiskers(plot, places, estimates, look["color"])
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
        for name in (bottleneck.CLIENT, bottleneck.LINK, bottleneck.ELSEWHERE)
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
