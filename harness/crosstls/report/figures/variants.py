"""One algorithm under several variants: packet size, provider, key exchange, what is carried."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crosstls.report import axes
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
    sheet = Sheet("mtu", "The same handshakes with large and small packets", axes.setting(rows))
    if len(timed(rows)) == len(rows):
        metric = marks.MEDIAN
        rows.sort(key=lambda row: (row.cell.link.delay_ms, row.samples.bytes_received))
        sheet.notes.append("The server's flight grows from top to bottom.")
    sheet.notes.append(
        "TCP's initial window counts packets, so loopback's large ones hide round trips that a "
        "1500-byte path pays. For flights of some hundred kilobytes, the order can reverse."
    )
    links = Grouping(sorted(rows, key=axes.MTU.value, reverse=True), path)
    panels = dots.panels(axes.conditions(rows, *path), rows, metric)
    yield dots.draw(sheet, axes.subjects(rows), links, panels)


def providers(rows: Sequence[Row]) -> Iterator[Sheet]:
    if not axes.STACK.varies(rows):
        return
    sheet = Sheet("providers", "Providers side by side", axes.setting(rows))
    conditions = axes.conditions(rows)
    panels = dots.panels(conditions, rows, marks.RATE)
    first = panels[0]
    panels += [
        dots.Panel(first.title, metric, first.rows)
        for metric in (marks.SERVER_CPU, marks.CLIENT_CPU)
        if any(map(metric.of, first.rows))
    ]
    yield dots.draw(sheet, axes.subjects(rows, axes.STACK), Grouping(rows, [axes.STACK]), panels)


def groups(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    """With mixed chains, the heat map has a panel for each group instead."""
    rows = timed(all_rows)
    if axes.GROUP.varies(rows) and all(len(set(row.cell.chain)) == 1 for row in rows):
        sheet = Sheet("groups", "Key-exchange groups side by side", axes.setting(rows))
        lines, series = axes.subjects(rows, axes.GROUP), Grouping(rows, [axes.GROUP])
        yield dots.draw(sheet, lines, series, _size_and_times(rows))


def carried(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    rows = timed(all_rows)
    if not any(axis.varies(rows) for axis in axes.CARRIED):
        return
    sheet = Sheet("carried", "What the handshake carries", axes.setting(rows))
    sheet.notes.append("Plain is a chain of three, of which the server sends two certificates.")
    variants = (*axes.CARRIED, axes.PADDING, axes.UNTIL)
    lines = Grouping(rows, variants, plain="plain")
    yield dots.draw(sheet, lines, axes.subjects(rows, *variants), _size_and_times(rows))


def _size_and_times(rows: Sequence[Row]) -> list[dots.Panel]:
    times = dots.panels(axes.conditions(rows), rows, marks.MEDIAN)
    times = [replace(panel, title=panel.title or "Time") for panel in times]
    return [dots.Panel("Size", marks.KILOBYTES, times[0].rows), *times]
