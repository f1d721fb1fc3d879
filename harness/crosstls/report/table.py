"""The measured cells as a table, and the others as a list, for the terminal and the page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import choices, fold
from crosstls.report import axes, stand_ins
from crosstls.report.records import Record
from crosstls.report.rows import Row
from crosstls.report.wording import significant, uncertainty

# From the least room to the most. Each has the columns of those before it too.
TERMINAL, MARKDOWN, PAGE = range(3)

_whole, _share = "{:,.0f}".format, "{:.1%}".format


def _unless_zero(count: float) -> str:
    return _whole(count) if count else ""


# Each column's title, how a value is written (`str` for words), and the room that it needs.
_COLUMNS: dict[str, tuple[str, Callable[[Any], str], int]] = {
    "algorithm": ("Algorithm", str, TERMINAL),
    "standing": ("Standing", str, TERMINAL),
    "setting": ("Setting", str, TERMINAL),
    "public_key_bytes": ("Key bytes", _whole, MARKDOWN),
    "signature_bytes": ("Signature bytes", _whole, MARKDOWN),
    "handshakes": ("Count", _whole, TERMINAL),
    "handshakes_per_s": ("Per second", significant, TERMINAL),
    "margin": ("±", uncertainty, TERMINAL),
    "normalized": ("Normalized", significant, MARKDOWN),
    "baseline": ("Baseline", str, MARKDOWN),
    "median_ms": ("Median ms", significant, TERMINAL),
    "p95_ms": ("p95 ms", significant, PAGE),
    "p99_ms": ("p99 ms", significant, TERMINAL),
    "bytes_received": ("Bytes received", _whole, TERMINAL),
    "bytes_sent": ("Bytes sent", _whole, PAGE),
    "round_trips": ("Round trips", "{:.1f}".format, TERMINAL),
    "failures": ("Broken connections", _unless_zero, TERMINAL),
    "rtt_ms": ("RTT ms", significant, PAGE),
    "client_cpu_ms": ("Client CPU ms", significant, PAGE),
    "server_cpu_ms": ("Server CPU ms", significant, PAGE),
    "foreign_load": ("Other load", _share, PAGE),
    "steal": ("Steal", _share, PAGE),
    "emulator_drops": ("Emulator drops", _unless_zero, PAGE),
    "emulator_late_ms": ("Emulator late ms", significant, PAGE),
    "signed_by": ("Signed by", str, PAGE),
    "verified_by": ("Verified by", str, PAGE),
    "implementation": ("Implementation", str, MARKDOWN),
    "bottleneck": ("Limit", str, TERMINAL),
    "flag": ("Flag", str, TERMINAL),
    "noise": ("Why", str, PAGE),
}


@dataclass(frozen=True)
class Column:
    title: str
    texts: Sequence[str]
    numeric: bool = True
    key: str = ""
    """What --columns calls it: mostly its name in results.csv."""
    room: int = TERMINAL
    orders: Sequence[Any] = ()
    """The numbers that its rows sort by, if not by their texts."""


@dataclass(frozen=True)
class Problem:
    """Cells that were not measured, all for one reason."""

    status: str
    reason: str
    cells: list[str]
    count: int


def columns(
    rows: Sequence[Row], records: Sequence[Record], names: Mapping[str, str]
) -> list[Column]:
    """The columns that have something to say about these measured rows. `names` rename rows."""
    subjects, conditions = axes.subjects(rows), axes.conditions(rows)
    places = {label: index for index, label in enumerate(conditions.labels)}

    def label(row: Row) -> str:
        old = subjects.label(row)
        return stand_ins.with_marks(names[old], row) if old in names else old

    values = {key: [each.get(key) for each in records] for key in _COLUMNS}
    values["algorithm"] = [label(row) for row in rows]
    values["setting"] = [conditions.label(row) for row in rows]
    values["margin"] = [row.rate for row in rows]
    values["flag"] = ["noisy" if row.stats.noise else "" for row in rows]
    if len(subjects.labels) == 1:
        values["normalized"] = values["baseline"] = []
    orders: dict[str, Sequence[object]] = {
        "setting": [places[conditions.label(row)] for row in rows],
        "margin": [row.rate.margin for row in rows],
    }
    found = []
    for key, (title, text, room) in _COLUMNS.items():
        texts = ["" if each is None else text(each) for each in values[key]]
        numeric = text is not str
        order = orders.get(key, values[key] if numeric else ())
        found.append(Column(title, texts, numeric, key, room, order))
    return [column for column in found if any(column.texts)]


def chosen(
    wanted: Sequence[tuple[str, str]], usual: Sequence[Column], values: Sequence[Record]
) -> list[Column]:
    """Columns by their keys or titles. Any column of results.csv will do, with its `values`."""
    offered = {column.key: column for column in usual}
    keys = [*offered, *(key for key in values[0] if key not in offered)]
    known = {fold(each.title): each.key for each in usual} | {fold(key): key for key in keys}
    found = []
    for typed, heading in wanted:
        if (key := known.get(fold(typed))) is None:
            raise CrosstlsError(f"--columns: there is no column {typed!r}; {choices(typed, keys)}")
        column = offered.get(key) or _plain(key, [each[key] for each in values])
        if not any(column.texts):
            raise CrosstlsError(f"--columns: {key} is empty in every row of this run")
        found.append(replace(column, title=heading or column.title))
    return found


def _plain(key: str, values: Sequence[object]) -> Column:
    def text(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int | float):
            return f"{value:,.0f}" if value == int(value) else significant(value)
        return str(value or "")

    numeric = not any(isinstance(each, str | bool) for each in values)
    title = key.replace("_", " ").capitalize()
    return Column(title, [text(each) for each in values], numeric, key)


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
