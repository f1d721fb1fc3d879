"""Estimates as marks with whiskers, and their keys for a legend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from crosstls.report import style
from crosstls.report.rows import Row
from crosstls.stats import Estimate


@dataclass(frozen=True)
class Metric:
    label: str
    of: Callable[[Row], Estimate | None]


RATE = Metric("Handshakes per second", lambda row: row.rate)
MEDIAN = Metric("Median handshake time (ms)", lambda row: row.samples.median_ms)
P95 = Metric("95th percentile (ms)", lambda row: row.samples.p95_ms)
P99 = Metric("99th percentile (ms)", lambda row: row.samples.p99_ms)
KILOBYTES = Metric(
    "Kilobytes, both directions",
    lambda row: Estimate((row.samples.bytes_sent + row.samples.bytes_received) / 1000),
)
SERVER_CPU = Metric("Server CPU per handshake (ms)", lambda row: _seen(row.stats.server_cpu_ms))
CLIENT_CPU = Metric("Client CPU per handshake (ms)", lambda row: _seen(row.stats.client_cpu_ms))


def _seen(cpu: Estimate | None) -> Estimate | None:
    """A time too short for the clock has no place on a logarithmic scale."""
    return cpu if cpu and cpu.value else None


def whiskers(
    plot: Axes,
    positions: Sequence[float],
    estimates: Sequence[Estimate],
    colour: str = style.INK,
    horizontal: bool = False,
) -> None:
    """Draw the intervals. One that is very wide runs off the plot rather than flatten it."""
    lows, highs = [each.low for each in estimates], [each.high for each in estimates]
    segments = [
        [(low, at), (high, at)] if horizontal else [(at, low), (at, high)]
        for at, low, high in zip(positions, lows, highs, strict=True)
    ]
    lines = LineCollection(segments, colors=colour, linewidths=0.7, zorder=2.5)
    plot.add_collection(lines, autolim=False)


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
