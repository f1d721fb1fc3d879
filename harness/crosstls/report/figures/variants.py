"""One algorithm under several variants: packet size, provider, certificates, transport."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crosstls.report import axes, flights
from crosstls.report.axes import Grouping
from crosstls.report.figures import dots, marks
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row, timed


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


def groups(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    """With mixed chains, the heat map has a panel for each group instead."""
    rows = timed(all_rows)
    if axes.GROUP.varies(rows) and all(len(set(row.cell.chain)) == 1 for row in rows):
        sheet = Sheet.about("groups", "Key-exchange groups side by side", rows)
        lines, series = axes.subjects(rows, axes.GROUP), Grouping(rows, [axes.GROUP])
        yield dots.draw(sheet, lines, series, _size_and_times(rows))


def carried(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    rows = timed(all_rows)
    if not any(axis.varies(rows) for axis in axes.CARRIED):
        return
    sheet = Sheet.about("carried", "What the handshake carries", rows)
    sheet.notes.append("Plain is a chain of three, of which the server sends two certificates.")
    variants = (*axes.CARRIED, axes.PADDING, axes.UNTIL)
    lines = Grouping(rows, variants, plain="plain")
    yield dots.draw(sheet, lines, axes.subjects(rows, *variants), _size_and_times(rows))


def certificates(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    rows, variants = timed(all_rows), (axes.CERTIFICATES, axes.STAPLE)
    if any(axis.varies(rows) for axis in variants):
        sheet = Sheet.about("certificates", "Kinds of certificate side by side", rows)
        # A copied chain brings its own depth.
        variants_and_depth = (*variants, axes.DEPTH)
        lines = axes.subjects(_by_flight(rows), *variants_and_depth)
        series = Grouping(rows, variants_and_depth)
        yield dots.draw(sheet, lines, series, flight_and_times(sheet, rows))


def transport(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    rows, variants = timed(all_rows), (axes.TRANSPORT, axes.RETRY)
    if any(row.cell.transport == "quic" for row in rows):
        title = (
            "TCP and QUIC side by side" if axes.TRANSPORT.varies(rows) else "Handshakes over QUIC"
        )
        sheet = Sheet.about("transport", title, rows)
        panels = flight_and_times(sheet, rows, *variants)
        sheet.notes.append(
            "Until it has validated the client's address, a QUIC server may send three times what "
            "it received. A Retry spends a round trip on that, as TCP does to connect."
        )
        yield dots.draw(sheet, axes.subjects(_by_flight(rows)), Grouping(rows, variants), panels)


def _by_flight(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: flights.server_flight(row) or row.samples.bytes_received)


def flight_and_times(sheet: Sheet, rows: Sequence[Row], *series: axes.Axis) -> list[dots.Panel]:
    if not any(map(flights.server_flight, rows)):
        return _size_and_times(rows, *series)
    if any(map(flights.first_limit, rows)):
        sheet.notes.append("A flight to the right of its limit waits at least one more round trip.")
    return [dots.Panel("Size", marks.FLIGHT, rows), *_size_and_times(rows, *series)[1:]]


def _size_and_times(rows: Sequence[Row], *series: axes.Axis) -> list[dots.Panel]:
    times = dots.panels(axes.conditions(rows, *series), rows, marks.MEDIAN)
    times = [replace(panel, title=panel.title or "Time") for panel in times]
    return [dots.Panel("Size", marks.KILOBYTES, times[0].rows), *times]
