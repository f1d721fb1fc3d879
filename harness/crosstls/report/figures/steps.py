"""Handshake time against the bytes that the server sends, with TCP's round-trip steps."""

import math
from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from crosstls.report import axes, style
from crosstls.report.figures import marks
from crosstls.report.figures.sheet import INTERVALS, Sheet
from crosstls.report.rows import Row, timed
from crosstls.results.link import flight_limits

_SHORTEST_RTT_MS = 10  # Below this, computing blurs the steps.
_FEWEST_SIZES = 6
_MOST_PANELS = 6
_PANELS_PER_ROW = 3
_MOST_LINEAR_TRIPS = 10
_LOGARITHMIC_TRIPS = (2, 3, 4, 6, *(2**power for power in range(3, 20)))
_STEP_COLOUR = "#c3cad3"
_LARGEST_MODELLED_MTU = 9000  # Beyond it the receive window, not slow start, sets the steps.


def draw(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    rows = [
        row
        for row in timed(all_rows)
        if row.cell.link.rtt_ms >= _SHORTEST_RTT_MS and row.rtt_ms and _slow_start_rules(row)
    ]
    sizes = {row.samples.bytes_received // 1000 for row in rows}
    if len(sizes) < _FEWEST_SIZES and not axes.WINDOW.varies(rows):
        return
    sheet = Sheet("steps", "Handshake time against bytes sent by the server", axes.setting(rows))
    panels = sheet.thin(list(axes.conditions(rows).split(rows).items()), _MOST_PANELS, "settings")
    families = list(dict.fromkeys(row.family for row in rows))
    columns = 2 if len(panels) == 4 else min(len(panels), _PANELS_PER_ROW)
    lines = math.ceil(len(panels) / columns)
    tallest: dict[float, float] = {}
    for row in rows:
        delay = row.cell.link.delay_ms
        tallest[delay] = max(tallest.get(delay, 0), row.samples.median_ms.value)
    for index, (title, own) in enumerate(panels):
        plot = sheet.figure.add_subplot(lines, columns, index + 1)
        plot.set_title(title)
        _time_scale(plot, own[0].cell.link.rtt_ms, tallest[own[0].cell.link.delay_ms])
        _points(plot, own, families)
        _steps(plot, own[0])
    sheet.notes += [
        "The grey steps are slow start alone: one round trip to connect, then a window that "
        "doubles. Computing lifts a point above them, and segments that are not full can bring "
        "a step a little early.",
        INTERVALS,
    ]
    model = Line2D([], [], color=_STEP_COLOUR, linewidth=3, label="slow start")
    yield sheet.finish(max(8, 4.2 * columns), 3.5 * lines, [*marks.keys(families), model])


def _slow_start_rules(row: Row) -> bool:
    """Leave out cells in which something else sets the time."""
    cell = row.cell
    plain = cell.until == "handshake" and cell.clients == 1 and not cell.mutual
    return plain and not cell.link.loss_percent and (cell.link.rate_bit_s or math.inf) >= 1e8


def _time_scale(plot: Axes, rtt_ms: float, tallest_ms: float) -> None:
    """A few very slow chains would flatten the steps of a linear scale."""
    if tallest_ms <= _MOST_LINEAR_TRIPS * rtt_ms:
        plot.set_ylim(0, tallest_ms * 1.1)
    else:
        plot.set(yscale="log", ylim=(1.6 * rtt_ms, tallest_ms * 1.2))
        style.log_ticks(plot.yaxis)


def _points(plot: Axes, rows: Sequence[Row], families: Sequence[str]) -> None:
    for index, family in enumerate(families):
        own = [row.samples for row in rows if row.family == family]
        sizes, times = [each.bytes_received / 1000 for each in own], [s.median_ms for s in own]
        plot.plot(sizes, [each.value for each in times], ls="none", zorder=3, **marks.look(index))
        marks.whiskers(plot, sizes, times, style.colour(index))
    sizes = [row.samples.bytes_received / 1000 for row in rows]
    plot.set(xscale="log", xlim=(min(sizes) / 1.4, max(sizes) * 1.4))
    style.log_ticks(plot.xaxis)
    plot.set(xlabel="Kilobytes from the server", ylabel=marks.MEDIAN.label)


def _steps(plot: Axes, row: Row) -> None:
    link, rtt = row.cell.link, row.rtt_ms or row.cell.link.rtt_ms
    most = int(plot.get_ylim()[1] / rtt)
    marked = _LOGARITHMIC_TRIPS if plot.get_yscale() == "log" else range(2, most + 1)
    trips = [count for count in marked if count <= most]
    for count in trips:
        plot.axhline(count * rtt, color=style.RULE, linewidth=0.6, zorder=0)
    scale = plot.secondary_yaxis("right")
    scale.set_ticks([count * rtt for count in trips], [f"{count} RTT" for count in trips])
    scale.minorticks_off()
    scale.tick_params(length=0, labelsize=8, labelcolor=style.MUTED)
    scale.spines["right"].set_visible(False)
    if link.mtu <= _LARGEST_MODELLED_MTU:
        left, right = plot.get_xlim()
        edges = [limit / 1000 for limit in flight_limits(link, right * 1000)]
        times = [(2 + flight) * rtt for flight in range(len(edges))]
        edges.insert(0, min(left, edges[0]))
        plot.stairs(times, edges, baseline=None, color=_STEP_COLOUR, linewidth=3)
