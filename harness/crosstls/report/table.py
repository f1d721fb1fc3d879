"""The measured cells as a table, and the others as a list, for the terminal and the page."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crosstls.report import axes
from crosstls.report.rows import Row
from crosstls.stats import value_of


@dataclass(frozen=True)
class Entry:
    text: str
    order: float | None = None
    """What a number sorts by."""


@dataclass(frozen=True)
class Column:
    title: str
    entries: list[Entry]
    numeric: bool = True
    essential: bool = True
    """A terminal has room for the essential columns only."""


@dataclass(frozen=True)
class Problem:
    """Cells that were not measured, all for one reason."""

    status: str
    reason: str
    cells: list[str]
    count: int


def significant(value: float) -> str:
    """Three significant digits, but every digit of the whole part."""
    digits = 2 - math.floor(math.log10(float(f"{value:.3g}"))) if value > 0 else 0
    return f"{value:,.{max(0, digits)}f}"


def columns(rows: Sequence[Row]) -> list[Column]:
    """The columns that have something to say about these measured rows."""
    subjects, conditions = axes.subjects(rows), axes.conditions(rows)
    condition_order = {label: index for index, label in enumerate(conditions.labels)}
    stats = [row.stats for row in rows]
    samples = [each.samples for each in stats]

    def numbers(
        title: str,
        values: Sequence[float | None],
        text: Callable[[float], str] = significant,
        essential: bool = True,
    ) -> Column:
        entries = [Entry("" if value is None else text(value), value) for value in values]
        return Column(title, entries, essential=essential)

    whole = "{:,.0f}".format
    links = [conditions.label(row) for row in rows]
    found = [
        Column("Algorithm", [Entry(subjects.label(row)) for row in rows], numeric=False),
        Column("Setting", [Entry(link, condition_order[link]) for link in links], numeric=False),
        numbers("Count", [each.handshakes for each in stats], whole),
        numbers("Per second", [each.rate.value for each in stats]),
        numbers("±", [each.rate.margin for each in stats], "{:.1%}".format),
        numbers("Median ms", [s.median_ms.value if s else None for s in samples]),
        numbers("p95 ms", [value_of(s.p95_ms) if s else None for s in samples], essential=False),
        numbers("p99 ms", [value_of(s.p99_ms) if s else None for s in samples]),
        numbers("Bytes received", [s.bytes_received if s else None for s in samples], whole),
        numbers("Bytes sent", [s.bytes_sent if s else None for s in samples], whole, False),
        numbers("Round trips", [each.round_trips for each in stats], "{:.1f}".format),
        numbers("RTT ms", [row.rtt_ms for row in rows], essential=False),
        numbers("Client CPU ms", [value_of(s.client_cpu_ms) for s in stats], essential=False),
        numbers("Server CPU ms", [value_of(s.server_cpu_ms) for s in stats], essential=False),
        Column("Limit", [Entry(each.bottleneck) for each in stats], numeric=False),
        Column("Flag", [Entry("noisy" if each.noise else "") for each in stats], numeric=False),
    ]
    return [column for column in found if any(entry.text for entry in column.entries)]


def problems(rows: Sequence[Row]) -> list[Problem]:
    """Failures first. An algorithm that one reason stops everywhere is named once."""
    subjects, conditions = axes.subjects(rows), axes.conditions(rows, axes.CPU)
    by_reason: dict[tuple[str, str], dict[str, list[str]]] = {}
    for row in rows:
        if not row.measured:
            by_subject = by_reason.setdefault((row.status, row.reason), {})
            by_subject.setdefault(subjects.label(row), []).append(conditions.label(row))
    found = []
    for (status, reason), by_subject in by_reason.items():
        cells = [
            name if len(where) == len(conditions.labels) else f"{name} ({'; '.join(where)})"
            for name, where in by_subject.items()
        ]
        found.append(Problem(status, reason, cells, sum(map(len, by_subject.values()))))
    return sorted(found, key=lambda problem: problem.status)


def tally(rows: Sequence[Row]) -> str:
    """`40 cells measured (3 noisy), 1 failed, 4 skipped`."""
    measured = [row.stats for row in rows if row.measured]
    noisy = sum(bool(stats.noise) for stats in measured)
    text = f"{len(measured):,} cell{'' if len(measured) == 1 else 's'} measured"
    text += f" ({noisy:,} noisy)" if noisy else ""
    for status in ("failed", "skipped"):
        if count := sum(row.status == status for row in rows):
            text += f", {count:,} {status}"
    return text
