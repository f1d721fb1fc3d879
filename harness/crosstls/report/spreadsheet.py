"""results.csv: a row for each cell of the plan."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from crosstls.report.rows import Measured, Row
from crosstls.stats import Estimate, value_of

# A spreadsheet runs a field that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")

MEASURED_COLUMNS = (
    "handshakes",
    "handshakes_per_s",
    "median_ms",
    "p95_ms",
    "p99_ms",
    "bytes_received",
    "bytes_sent",
    "round_trips",
    "client_cpu_ms",
    "server_cpu_ms",
    "noise",
    "bottleneck",
    "batches",
    "seconds",
    *(
        f"{name}_{end}"
        for name in ("handshakes_per_s", "median_ms", "p95_ms", "p99_ms")
        for end in ("low", "high")
    ),
)


def results_csv(rows: Sequence[Row]) -> bytes:
    return to_csv(_record(row) for row in rows)


def to_csv(records: Iterable[Mapping[str, object]]) -> bytes:
    """The first record's keys are the header."""
    text = io.StringIO()
    writer = csv.writer(text)
    for index, record in enumerate(records):
        if index == 0:
            writer.writerow(record)
        writer.writerow(map(_field, record.values()))
    return text.getvalue().encode(errors="replace")


def _field(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.0f}" if value >= 1e5 else f"{value:.6g}"
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return str(value)


def _record(row: Row) -> dict[str, object]:
    cell = row.cell
    outcome = {
        "algorithm": cell.algorithm,
        "delay_ms": cell.link.delay_ms,
        "status": row.status,
        "reason": row.reason,
    }
    measured = _measured(row.measured) if row.measured else {}
    setting = {
        "category": row.category,
        "root": cell.root,
        "leaf": cell.leaf,
        "depth": cell.depth,
        **cell.model_dump(exclude={"chain", "link"}),
        "profile": cell.link.name,
        **cell.link.model_dump(exclude={"name", "delay_ms"}),
        "rtt_ms": row.rtt_ms,
        "emulator": row.emulator,
        "testbed": row.testbed,
        "site": row.site,
        "cpu": row.host.cpu,
        "backend": row.software.backend,
        "run": row.source,
    }
    return outcome | {name: measured.get(name) for name in MEASURED_COLUMNS} | setting


def _measured(stats: Measured) -> dict[str, object]:
    fields = {name: getattr(stats, name, None) for name in MEASURED_COLUMNS}
    fields |= _with_interval("handshakes_per_s", stats.rate)
    fields |= {name: value_of(getattr(stats, name)) for name in ("client_cpu_ms", "server_cpu_ms")}
    if samples := stats.samples:
        fields |= _with_interval("median_ms", samples.median_ms)
        fields |= _with_interval("p95_ms", samples.p95_ms)
        fields |= _with_interval("p99_ms", samples.p99_ms)
        fields |= {"bytes_sent": samples.bytes_sent, "bytes_received": samples.bytes_received}
    return fields


def _with_interval(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    low, high = estimate.bounds if estimate else (None, None)
    return {name: value_of(estimate), f"{name}_low": low, f"{name}_high": high}
