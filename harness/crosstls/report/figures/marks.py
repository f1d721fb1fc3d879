"""Estimates as marks with whiskers, and their keys for a legend."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from crosstls.report import flights, style
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row
from crosstls.report.wording import significant
from crosstls.stats import Estimate

_OPEN, _HOLLOW = "open whiskers", "hollow marks"
_OPEN_ARM = 1.25


@dataclass(frozen=True)
class Metric:
    label: str
    of: Callable[[Row], Estimate | None]
    unit: str
    """Panels side by side have one scale for each unit."""


def _kilobytes(count: int | None) -> Estimate | None:
    return Estimate(count / 1000, 0.0) if count else None


RATE = Metric("Handshakes per second", lambda row: row.rate, "rate")
MEDIAN = Metric("Median time (ms)", lambda row: row.samples.median_ms, "ms")
P95 = Metric("95th percentile (ms)", lambda row: row.samples.p95_ms, "ms")
P99 = Metric("99th percentile (ms)", lambda row: row.samples.p99_ms, "ms")
KILOBYTES = Metric(
    "Kilobytes, both directions",
    lambda row: _kilobytes(row.samples.bytes_sent + row.samples.bytes_received),
    "kB",
)
FLIGHT = Metric(
    "The server's flight (kB)", lambda row: _kilobytes(flights.server_flight(row)), "kB"
)
SERVER_CPU = Metric(
    "Server CPU per handshake (ms)", lambda row: _seen(row.stats.server_cpu_ms), "CPU"
)
CLIENT_CPU = Metric(
    "Client CPU per handshake (ms)", lambda row: _seen(row.stats.client_cpu_ms), "CPU"
)


def _seen(cpu: Estimate | None) -> Estimate | None:
    """A time too short for the clock has no place on a logarithmic scale."""
    return cpu if cpu and cpu.value else None


def whiskers(
    plot: Axes,
    placed: Iterable[tuple[float, Estimate]],
    colour: str = style.INK,
    horizontal: bool = False,
) -> None:
    """Draw the intervals. One that is very wide runs off the plot rather than flatten it."""
    known, unknown = [], []
    for at, each in placed:
        known.append((at, each.low, each.high))
        for bound, factor in zip(each.bounds, (1 / _OPEN_ARM, _OPEN_ARM), strict=True):
            if bound is None:
                unknown.append((at, each.value, each.value * factor))
    for spans, dashes, gid in ((known, "solid", None), (unknown, "dotted", _OPEN)):
        segments = [[(end, at) if horizontal else (at, end) for end in ends] for at, *ends in spans]
        if segments:
            lines = LineCollection(segments, colors=colour, lw=0.7, ls=dashes, zorder=2.5, gid=gid)
            plot.add_collection(lines, autolim=False)


def label_bars(
    plot: Axes, names: Sequence[str], estimates: Sequence[Estimate], gap: float, **text: Any
) -> None:
    """Give horizontal bars their names from the top down, their whiskers, and their numbers."""
    edge = reach(estimates)[1]
    whiskers(plot, enumerate(estimates), horizontal=True)
    for place, each in enumerate(estimates):
        tip, number = (min(each.high, edge), place), significant(each.value)
        plot.annotate(number, tip, (gap, 0), textcoords="offset points", va="center", **text)
    plot.set_yticks(range(len(names)), names, size=8.5)
    plot.set(xlim=(0, edge * 1.12), ylim=(len(names) - 0.4, -0.6))
    plot.tick_params(axis="y", length=0)
    plot.grid(axis="x")


def points(
    plot: Axes,
    metric: Metric,
    placed: Iterable[tuple[float, Row]],
    own_look: dict[str, Any],
    horizontal: bool = False,
) -> list[Estimate]:
    """Draw and return the estimates that the rows have. A noisy cell's mark is hollow."""
    found = [(at, row, estimate) for at, row in placed if (estimate := metric.of(row))]
    for noisy, fill in ((False, {}), (True, {"markerfacecolor": "white", "gid": _HOLLOW})):
        own = [(at, each.value) for at, row, each in found if bool(row.stats.noise) == noisy]
        if own:
            coordinates = list(zip(*own, strict=True))[:: -1 if horizontal else 1]
            dots: dict[str, Any] = own_look | fill | {"linestyle": "none"}
            plot.plot(*coordinates, zorder=3, **dots)
    whiskers(plot, ((at, each) for at, _, each in found), own_look["color"], horizontal)
    return [each for _, _, each in found]


def explain(sheet: Sheet) -> None:
    """Add a note for each kind of mark that has been drawn."""
    drawn = {each.get_gid() for plot in sheet.figure.axes for each in plot.get_children()}
    sheet.notes.append("Whiskers are 95% intervals.")
    if _OPEN in drawn:
        sheet.notes.append("A dotted one has no end: there are too few samples to bound that side.")
    if _HOLLOW in drawn:
        sheet.notes.append("A hollow mark is a noisy cell.")


def reach(estimates: Sequence[Estimate]) -> tuple[float, float]:
    """The span to show: all the values, and their intervals within a third beyond them."""
    least, most = min(each.value for each in estimates), max(each.value for each in estimates)
    low = max(min(each.low for each in estimates), least * 3 / 4)
    return low, min(max(each.high for each in estimates), most * 4 / 3)


def look(index: int) -> dict[str, Any]:
    """Series differ in shape as well as in colour."""
    return {"color": style.colour(index), "marker": style.marker(index)}


def keys(labels: Sequence[str]) -> list[Line2D]:
    return [
        Line2D([], [], label=label, linestyle="none", **look(index))
        for index, label in enumerate(labels)
        if label
    ]
