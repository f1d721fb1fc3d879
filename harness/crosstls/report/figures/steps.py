"""Handshake time against the bytes that the server sends, with the steps of round trips."""

import math
from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from crosstls.report import axes, flights, stand_ins, style
from crosstls.report.figures import marks
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row
from crosstls.results.link import flight_limits
from crosstls.results.windows import AMPLIFICATION_LIMIT, LARGEST_MODELLED_MTU

_SHORTEST_RTT_MS = 10  # Below this, computing blurs the steps.
_FEWEST_SIZES = 6
_MOST_PANELS = 6
_PANELS_PER_ROW = 3
_MOST_LINEAR_TRIPS = 10
_LOGARITHMIC_TRIPS = (1, 2, 3, 4, 6, *(2**power for power in range(3, 20)))
_SLOW_START = "TCP's slow start"
_STEP_COLOUR = "#c3cad3"


def draw(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    rows = [
        row
        for row in all_rows
        if row.cell.link.rtt_ms >= _SHORTEST_RTT_MS and row.rtt_ms and _slow_start_rules(row)
    ]
    sizes = {row.samples.bytes_received // 1000 for row in rows}
    if len(sizes) < _FEWEST_SIZES and not axes.WINDOW.varies(rows):
        return
    sheet = Sheet.about("steps", "Handshake time against bytes sent by the server", rows)
    panels = sheet.thin(list(axes.conditions(rows).split(rows).items()), _MOST_PANELS, "settings")
    families = list(dict.fromkeys(map(stand_ins.family, rows)))
    columns = 2 if len(panels) == 4 else min(len(panels), _PANELS_PER_ROW)
    lines = math.ceil(len(panels) / columns)
    keys: dict[str, Line2D] = {}
    for index, (title, own) in enumerate(panels):
        plot = sheet.figure.add_subplot(lines, columns, index + 1)
        plot.set_title(title)
        _scales(plot, rows)
        _points(plot, own, families)
        _round_trips(plot, own[0].round_trip_ms)
        model = _slow_start if own[0].cell.transport == "tcp" else _amplification
        keys |= {str(key.get_label()): key for key in model(plot, own)}
    if _SLOW_START in keys:
        sheet.notes.append(
            "The grey steps are slow start alone: one round trip to connect, then a window that "
            "doubles. Computing lifts a point above them, and segments that are not full can bring "
            "a step a little early."
        )
    if AMPLIFICATION_LIMIT in keys:
        sheet.notes.append("Past the amplification limit, a QUIC server waits a round trip.")
    marks.explain(sheet)
    yield sheet.finish(max(8, 4.2 * columns), 3.5 * lines, [*marks.keys(families), *keys.values()])


def _slow_start_rules(row: Row) -> bool:
    """Leave out cells in which something else sets the time."""
    cell = row.cell
    plain = cell.until == "handshake" and cell.clients == 1 and not cell.mutual
    return plain and not cell.link.loss_percent and (cell.link.rate_bit_s or math.inf) >= 1e8


def _scales(plot: Axes, rows: Sequence[Row]) -> None:
    """The same for every panel. A few very slow chains would flatten a linear scale's steps."""
    times = [row.samples.median_ms.value for row in rows]
    if max(times) <= _MOST_LINEAR_TRIPS * min(row.round_trip_ms for row in rows):
        plot.set_ylim(0, max(times) * 1.1)
    else:
        plot.set(yscale="log", ylim=(min(times) * 0.8, max(times) * 1.2))
        style.log_ticks(plot.yaxis)
    sizes = [row.samples.bytes_received / 1000 for row in rows]
    plot.set(xscale="log", xlim=(min(sizes) / 1.4, max(sizes) * 1.4))
    style.log_ticks(plot.xaxis)
    plot.set(xlabel="Kilobytes from the server", ylabel=marks.MEDIAN.label)


def _points(plot: Axes, rows: Sequence[Row], families: Sequence[str]) -> None:
    for index, family in enumerate(families):
        own = [row for row in rows if stand_ins.family(row) == family]
        placed = [(row.samples.bytes_received / 1000, row) for row in own]
        marks.points(plot, marks.MEDIAN, placed, marks.look(index))


def _round_trips(plot: Axes, rtt: float) -> None:
    low, high = plot.get_ylim()
    marked = _LOGARITHMIC_TRIPS if plot.get_yscale() == "log" else range(1, int(high / rtt) + 1)
    trips = [count for count in marked if low <= count * rtt <= high]
    for count in trips:
        plot.axhline(count * rtt, color=style.RULE, linewidth=0.6, zorder=0)
        plot.text(
            1.01,
            count * rtt,
            f"{count} RTT",
            transform=plot.get_yaxis_transform(),
            va="center",
            size=8,
            color=style.MUTED,
        )


def _slow_start(plot: Axes, rows: Sequence[Row]) -> Iterator[Line2D]:
    link = rows[0].cell.link
    if link.mtu <= LARGEST_MODELLED_MTU:
        left, right = plot.get_xlim()
        edges = [limit / 1000 for limit in flight_limits(link, right * 1000)]
        times = [(2 + flight) * rows[0].round_trip_ms for flight in range(len(edges))]
        edges.insert(0, min(left, edges[0]))
        plot.stairs(times, edges, baseline=None, color=_STEP_COLOUR, linewidth=3)
        yield Line2D([], [], color=_STEP_COLOUR, linewidth=3, label=_SLOW_START)


def _amplification(plot: Axes, rows: Sequence[Row]) -> Iterator[Line2D]:
    """QUIC paces its packets, so its later steps have no fixed places."""
    for limit in dict.fromkeys(map(flights.first_limit, rows)):
        if limit and limit.name == AMPLIFICATION_LIMIT:
            yield plot.axvline(limit.size / 1000, label=limit.name, color=style.INK, linewidth=0.9)
