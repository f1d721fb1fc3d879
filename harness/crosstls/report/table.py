"""The measured cells as a table, and the others as a list, for the terminal and the page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import choices, fold
from crosstls.report import axes, stand_ins
from crosstls.report.baseline import Normalized
from crosstls.report.records import records
from crosstls.report.rows import Row
from crosstls.report.wording import significant, uncertainty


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
    exported: bool = False
    """Markdown has these besides. The page has all."""
    key: str = ""
    """What --columns calls it: mostly its name in results.csv."""


@dataclass(frozen=True)
class Problem:
    """Cells that were not measured, all for one reason."""

    status: str
    reason: str
    cells: list[str]
    count: int


def columns(
    rows: Sequence[Row],
    normalized: Normalized | None = None,
    names: Mapping[str, str] | None = None,
) -> list[Column]:
    """The columns that have something to say about these measured rows. `names` rename rows."""
    subjects, conditions = axes.subjects(rows), axes.conditions(rows)
    condition_order = {label: index for index, label in enumerate(conditions.labels)}
    values: Sequence[dict[str, Any]] = records(rows, normalized)

    def numbers(title: str, key: str, text: Callable[[float], str] = significant) -> Column:
        own = [each[key] for each in values]
        return Column(
            title, [Entry("" if each is None else text(each), each) for each in own], key=key
        )

    def words(title: str, key: str) -> Column:
        return Column(
            title, [Entry(str(each[key] or "")) for each in values], numeric=False, key=key
        )

    def exported(*own: Column) -> list[Column]:
        return [replace(column, essential=False, exported=True) for column in own]

    def on_the_page(*own: Column) -> list[Column]:
        return [replace(column, essential=False) for column in own]

    def label(row: Row) -> str:
        old = subjects.label(row)
        return stand_ins.with_marks(names[old], row) if names and old in names else old

    def unless_zero(count: float) -> str:
        return whole(count) if count else ""

    whole, share = "{:,.0f}".format, "{:.1%}".format
    links = [conditions.label(row) for row in rows]
    found = [
        Column("Algorithm", [Entry(label(row)) for row in rows], numeric=False, key="algorithm"),
        words("Standing", "standing"),
        Column(
            "Setting",
            [Entry(link, condition_order[link]) for link in links],
            numeric=False,
            key="setting",
        ),
        *exported(
            numbers("Key bytes", "public_key_bytes", whole),
            numbers("Signature bytes", "signature_bytes", whole),
        ),
        numbers("Count", "handshakes", whole),
        numbers("Per second", "handshakes_per_s"),
        Column("±", [Entry(uncertainty(row.rate), row.rate.margin) for row in rows], key="margin"),
        *exported(numbers("Normalized", "normalized"), words("Baseline", "baseline"))
        * (len(subjects.labels) > 1),
        numbers("Median ms", "median_ms"),
        *on_the_page(numbers("p95 ms", "p95_ms")),
        numbers("p99 ms", "p99_ms"),
        numbers("Bytes received", "bytes_received", whole),
        *on_the_page(numbers("Bytes sent", "bytes_sent", whole)),
        numbers("Round trips", "round_trips", "{:.1f}".format),
        numbers("Broken connections", "failures", unless_zero),
        *on_the_page(
            numbers("RTT ms", "rtt_ms"),
            numbers("Client CPU ms", "client_cpu_ms"),
            numbers("Server CPU ms", "server_cpu_ms"),
            numbers("Other load", "foreign_load", share),
            numbers("Steal", "steal", share),
            numbers("Emulator drops", "emulator_drops", unless_zero),
            numbers("Emulator late ms", "emulator_late_ms"),
            words("Signed by", "signed_by"),
            words("Verified by", "verified_by"),
        ),
        *exported(words("Implementation", "implementation")),
        words("Limit", "bottleneck"),
        Column(
            "Flag",
            [Entry("noisy" if row.stats.noise else "") for row in rows],
            numeric=False,
            key="flag",
        ),
        *on_the_page(words("Why", "noise")),
    ]
    return [column for column in found if any(entry.text for entry in column.entries)]


def chosen(
    wanted: Sequence[tuple[str, str]], usual: Sequence[Column], values: Sequence[dict[str, Any]]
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
        if not any(entry.text for entry in column.entries):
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
    return Column(title, [Entry(text(each)) for each in values], numeric, key=key)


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
