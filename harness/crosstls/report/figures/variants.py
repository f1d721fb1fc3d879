"""Variants side by side: of packet size, provider, certificates, transport, kind of chain."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crosstls.plan.names.known import post_quantum_half
from crosstls.plan.names.stateful import key_type
from crosstls.report import axes, flights, implementations
from crosstls.report.axes import Grouping
from crosstls.report.figures import dots, marks
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row, timed

_OTHER = "Others"


def mtu(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    """Links of different MTU at the same delay. They may differ in more, as loopback does."""
    path = axes.without(axes.LINK, axes.DELAY)
    delays = axes.conditions(all_rows, *path).split(all_rows).values()
    rows = [row for own in delays if axes.MTU.varies(own) for row in own]
    if not rows:
        return
    metric = marks.RATE
    sheet = Sheet.about("mtu", "The same handshakes with large and small packets", rows)
    if len(timed(rows)) == len(rows):
        metric = marks.MEDIAN
        rows.sort(key=lambda row: (row.cell.link.delay_ms, row.samples.bytes_received))
        sheet.notes.append("The server's flight grows from top to bottom.")
    sheet.notes.append(
        "TCP's initial window counts packets, so loopback's large ones hide round trips that a "
        "1500-byte path pays. For flights of some hundred kilobytes, the order can reverse."
    )
    links = Grouping(sorted(rows, key=lambda row: -row.cell.link.mtu), path)
    panels = dots.panels(axes.conditions(rows, *path), rows, metric)
    yield dots.draw(sheet, axes.subjects(rows), links, panels)


def providers(rows: Sequence[Row]) -> Iterator[Sheet]:
    if not axes.STACK.varies(rows):
        return
    sheet = Sheet.about("providers", "Providers side by side", rows)
    panels = dots.panels(axes.conditions(rows), rows, marks.RATE)
    panels += dots.cpu_panels(panels[0])
    yield dots.draw(sheet, axes.subjects(rows, axes.STACK), Grouping(rows, [axes.STACK]), panels)


def groups(rows: Sequence[Row]) -> Iterator[Sheet]:
    """With mixed chains, the heat map has a panel for each group instead."""
    if axes.GROUP.varies(rows) and all(len(set(row.cell.chain)) == 1 for row in rows):
        sheet = Sheet.about("groups", "Key-exchange groups side by side", rows)
        lines, series = axes.subjects(rows, axes.GROUP), Grouping(rows, [axes.GROUP])
        yield dots.draw(sheet, lines, series, _size_and_times(rows))


def carried(rows: Sequence[Row]) -> Iterator[Sheet]:
    if not any(axis.varies(rows) for axis in axes.CARRIED):
        return
    sheet = Sheet.about("carried", "What the handshake carries", rows)
    sheet.notes.append("Plain is a chain of three, of which the server sends two certificates.")
    variants = (*axes.CARRIED, axes.PADDING, axes.UNTIL)
    lines = Grouping(rows, variants, plain="plain")
    yield dots.draw(sheet, lines, axes.subjects(rows, *variants), _size_and_times(rows))


def certificates(rows: Sequence[Row]) -> Iterator[Sheet]:
    variants = (axes.CERTIFICATES, axes.STAPLE)
    if any(axis.varies(rows) for axis in variants):
        sheet = Sheet.about("certificates", "Kinds of certificate side by side", rows)
        # A copied chain brings its own depth.
        variants_and_depth = (*variants, axes.DEPTH)
        lines = axes.subjects(_by_flight(rows), *variants_and_depth)
        series = Grouping(rows, variants_and_depth)
        yield dots.draw(sheet, lines, series, _flight_and_times(sheet, rows))


def transport(rows: Sequence[Row]) -> Iterator[Sheet]:
    variants = (axes.TRANSPORT, axes.RETRY)
    if any(row.cell.transport == "quic" for row in rows):
        title = (
            "TCP and QUIC side by side" if axes.TRANSPORT.varies(rows) else "Handshakes over QUIC"
        )
        sheet = Sheet.about("transport", title, rows)
        panels = _flight_and_times(sheet, rows, *variants)
        sheet.notes.append(
            "Until it has validated the client's address, a QUIC server may send three times what "
            "it received. A Retry spends a round trip on that, as TCP does to connect."
        )
        yield dots.draw(sheet, axes.subjects(_by_flight(rows)), Grouping(rows, variants), panels)


def costs(rows: Sequence[Row]) -> Iterator[Sheet]:
    """For the kinds of chain that trade bytes, the server's time and the client's."""
    if not axes.ALGORITHM.varies(rows) or all(_kind(row) == _OTHER for row in rows):
        return
    sheet = Sheet.about("costs", "What each chain costs in bytes, time and CPU", rows)
    size, *times = _flight_and_times(sheet, rows)
    # Bytes show on the longest link. The shortest has the most handshakes to take CPU times from.
    shortest, longest = (
        end(times, key=lambda panel: panel.rows[0].cell.link.delay_ms) for end in (min, max)
    )
    panels = [size, longest, *dots.cpu_panels(shortest)]
    subjects = axes.subjects(rows)
    lines = Grouping(rows, [axes.Axis(lambda row: sheet.brief(subjects.label(row)))])
    kinds = Grouping(rows, [axes.Axis(_kind)], plain=_kind(rows[0]))
    sheet.notes.append(implementations.summary(rows))
    yield dots.draw(sheet, lines, kinds, panels)


def _kind(row: Row) -> str:
    if any(map(key_type, row.cell.chain)):
        return "Stateful CA"
    if any(map(post_quantum_half, row.cell.chain)):
        return "Composite or hybrid"
    return "SLH-DSA leaf" if row.family == "SLH-DSA" else _OTHER


def _by_flight(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: flights.server_flight(row) or row.samples.bytes_received)


def _flight_and_times(sheet: Sheet, rows: Sequence[Row], *series: axes.Axis) -> list[dots.Panel]:
    if not any(map(flights.server_flight, rows)):
        return _size_and_times(rows, *series)
    if any(map(flights.first_limit, rows)):
        sheet.notes.append("A flight to the right of its limit waits at least one more round trip.")
    return [dots.Panel("Size", marks.FLIGHT, rows), *_size_and_times(rows, *series)[1:]]


def _size_and_times(rows: Sequence[Row], *series: axes.Axis) -> list[dots.Panel]:
    times = dots.panels(axes.conditions(rows, *series), rows, marks.MEDIAN)
    times = [replace(panel, title=panel.title or "Time") for panel in times]
    return [dots.Panel("Size", marks.KILOBYTES, times[0].rows), *times]
