"""Curves along a numeric axis: loss, padding, the number of clients, and the reply's size."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from crosstls.report import axes, bottleneck, style
from crosstls.report.axes import Axis
from crosstls.report.figures import marks
from crosstls.report.figures.marks import Metric
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row
from crosstls.stats import Estimate

Look = dict[str, Any]

_MOST_CURVES = 12
_MOST_PANEL_ROWS = 4
_SERVER_LINES = {"probe": "solid", "nginx": "dashed", "s_server": "dotted"}
_BOTTLENECK_MARKS: dict[str, Look] = {
    bottleneck.WAITING: {"marker": "o"},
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
    ticks: Callable[[float], str] | None = None
    """Names the values along the axis, which are then evenly spaced."""

    def draw(self, sheet: Sheet, rows: Sequence[Row], more_keys: Sequence[Line2D] = ()) -> Sheet:
        subjects = axes.subjects(rows, self.along)
        labels = sheet.thin(subjects.labels, _MOST_CURVES, "curves")
        looks = self._looks(subjects.split(rows), labels)
        conditions = list(axes.conditions(rows, self.along).split(rows).items())
        conditions = sheet.thin(conditions, _MOST_PANEL_ROWS, "settings")
        metrics = [metric for metric in self.metrics if any(map(metric.of, rows))]
        if absent := [metric.label for metric in self.metrics if metric not in metrics]:
            sheet.notes.append(f"No cell's samples give these: {'; '.join(absent)}.")
        elif not all(metric.of(row) for metric in metrics for row in rows):
            sheet.notes.append("A point that the samples cannot give is left out.")
        values = sorted({self.along.value(row) for row in rows})
        grid = sheet.figure.subplots(len(conditions), len(metrics), squeeze=False)
        for plots, (title, own) in zip(grid, conditions, strict=True):
            by_subject = subjects.split(sorted(own, key=self.along.value))
            plots[0].set_title(title)
            curves = [(by_subject.get(label, []), looks[label]) for label in labels]
            by_unit: dict[str, list[Estimate]] = defaultdict(list)
            for plot, metric in zip(plots, metrics, strict=True):
                by_unit[metric.unit] += self._panel(plot, metric, curves, values)
            for plot, metric in zip(plots, metrics, strict=True):
                self._scale(plot, by_unit[metric.unit])
        shape: Look = {"marker": "none"} if self.mark else {}
        legend = [Line2D([], [], label=label, **looks[label] | shape) for label in labels]
        marks.explain(sheet)
        width = max(8, 4.1 * len(metrics))
        return sheet.finish(width, 3.3 * len(conditions), [*legend, *more_keys])

    def _looks(self, curves: Mapping[str, Sequence[Row]], labels: Sequence[str]) -> dict[str, Look]:
        """Curves that differ only in the server share a colour, and differ in their dashes."""
        rows = [curves[label][0] for label in labels]
        kinds = axes.subjects(rows, self.along, axes.SERVER)
        colours = style.colours(len(kinds.labels))
        places = [kinds.labels.index(kinds.label(row)) for row in rows]
        return {
            label: marks.look(at)
            | {"color": colours[at], "linestyle": _SERVER_LINES[row.cell.server]}
            for label, row, at in zip(labels, rows, places, strict=True)
        }

    def _panel(
        self,
        plot: Axes,
        metric: Metric,
        curves: Sequence[tuple[list[Row], Look]],
        values: Sequence[float],
    ) -> list[Estimate]:
        places = {value: index if self.ticks else value for index, value in enumerate(values)}
        everything = []
        for curve, look in curves:
            found = [
                (places[self.along.value(row)], row, estimate)
                for row in curve
                if (estimate := metric.of(row))
            ]
            line: Look = look | {"marker": "none"}
            plot.plot([at for at, _, _ in found], [each.value for _, _, each in found], **line)
            for at, row, _ in found:
                own_look = look | (self.mark(row) if self.mark else {})
                everything += marks.points(plot, metric, [(at, row)], own_look)
        if not everything:  # As for the CPU time of a remote server, beside a local run.
            plot.set_axis_off()
        if self.ticks:
            plot.set_xticks(range(len(values)), list(map(self.ticks, values)))
            plot.tick_params(axis="x", labelrotation=40 if len(values) > 6 else 0)
        if self.along is axes.CLIENTS:
            plot.set_xscale("log", base=2)
            plot.xaxis.set_major_formatter("{x:g}")
        plot.set(xlabel=self.label, ylabel=metric.label)
        plot.grid()
        return everything

    def _scale(self, plot: Axes, estimates: Sequence[Estimate]) -> None:
        low, high = marks.reach(estimates) if estimates else (1, 1)
        if self.logarithmic:
            plot.set(yscale="log", ylim=(low / 1.15, high * 1.15))
            style.log_ticks(plot.yaxis)
        else:
            room = 0.08 * (high - low) + 0.01 * high
            plot.set_ylim(low - room, high + room)


def _swept(all_rows: Sequence[Row], along: Axis) -> list[Row]:
    """The rows that lie on a curve of two points or more."""
    curves = axes.split(all_rows, axes.without((*axes.SUBJECT, *axes.CONDITION), along))
    return [row for own in curves.values() if along.varies(own) for row in own]


def loss(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    curves = Curves(axes.LOSS, "Packets lost, each way (%)", (marks.MEDIAN, marks.P95, marks.P99))
    if rows := _swept(all_rows, curves.along):
        sheet = Sheet.about("loss", "Tail latency against packet loss", rows)
        sheet.notes.append("A p95 needs 20 handshakes, and a p99 needs 100.")
        yield curves.draw(sheet, rows)


def padding(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    curves = Curves(axes.PADDING, "Bytes added to the leaf certificate", (marks.MEDIAN,), False)
    if rows := _swept(all_rows, curves.along):
        sheet = Sheet.about("padding", "Handshake time against certificate padding", rows)
        sheet.notes.append("The time axis does not start at zero.")
        yield curves.draw(sheet, rows)


def capacity(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    def limit(row: Row) -> str:
        return bottleneck.bottleneck(row) or bottleneck.WAITING

    curves = Curves(
        axes.CLIENTS,
        "Concurrent clients",
        (marks.RATE, marks.P99, marks.SERVER_CPU),
        mark=lambda row: _BOTTLENECK_MARKS[limit(row)],
    )
    if not (rows := _swept(all_rows, curves.along)):
        return
    sheet = Sheet.about("capacity", "Server capacity", rows)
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


def response(all_rows: Sequence[Row], asked_baseline: str | None) -> Iterator[Sheet]:
    if not (rows := _swept(all_rows, axes.RESPONSE)):
        return
    sheet = Sheet.about("response", "The cost against the size of the reply", rows)
    subjects, conditions = axes.subjects(rows), axes.conditions(rows)
    metrics = [marks.MEDIAN]
    if len(subjects.labels) > 1:
        reference = subjects.label(min(rows, key=lambda row: _preference(row, asked_baseline)))
        divisors = {conditions.label(row): row for row in subjects.split(rows)[reference]}

        def relative(row: Row) -> Estimate | None:
            divisor = divisors.get(conditions.label(row))
            if divisor is row:
                return Estimate(1.0, 0.0)
            return row.samples.median_ms.relative_to(divisor.samples.median_ms) if divisor else None

        metrics.append(Metric("Median time, relative", relative, "ratio"))
        sheet.notes.append(f"On the right, each time is divided by that of {reference}.")
    sheet.notes.append("Sizes are evenly spaced, not to scale.")
    yield Curves(axes.RESPONSE, "Size of the reply", metrics, ticks=_size).draw(sheet, rows)


def _preference(row: Row, asked: str | None) -> tuple[bool, bool, bool, int]:
    """The algorithm that was asked for, or else what a server would use today."""
    cell = row.cell
    size = row.samples.bytes_received - cell.response
    return cell.algorithm != asked, cell.algorithm != "Ed25519", row.category != 0, size


def _size(count: float) -> str:
    scale, unit = (1e6, "MB") if count >= 1e6 else (1e3, "kB") if count >= 1e3 else (1, "B")
    return f"{count / scale:.4g} {unit}"
