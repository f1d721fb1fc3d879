"""Each cell as named values: the columns of results.csv and results.json, and of `check`."""

from collections.abc import Sequence
from dataclasses import asdict, fields

from crosstls.plan.names.standing import cell_standing
from crosstls.report import axes, flights, stand_ins
from crosstls.report.baseline import Normalized
from crosstls.report.doubts import Disturbance
from crosstls.report.implementations import implementation
from crosstls.report.rows import Measured, Row, without_numbers
from crosstls.stats import Estimate, value_of

Record = dict[str, object]
"""None is a value that is unknown, or does not apply."""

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
# Scripts may count columns, so those of release 0.1 keep their places, and others follow.
_RELEASED = (
    *("algorithm", "delay_ms", "status", "reason"),
    *MEASURED_COLUMNS,
    *("category", "root", "leaf", "depth", "group", "stack", "send_intermediates", "compression"),
    *("mutual", "resumption", "padding", "clients", "server", "probe", "until", "repeat"),
    *("profile", "jitter_ms", "loss_percent", "rate_bit_s", "mtu", "initial_window"),
    *("congestion_control", "rtt_ms", "emulator", "testbed", "site", "cpu", "backend", "run"),
)
_NEGOTIATED = ("group", "signature", "cipher")


def records(rows: Sequence[Row], normalized: Normalized | None = None) -> list[Record]:
    normalized = normalized or Normalized(rows)
    subjects = axes.subjects(rows)
    found = []
    for row in rows:
        divisor = normalized.divisor(row)
        found.append(
            dict.fromkeys(_RELEASED)
            | {"status": row.status, "reason": row.reason}
            | (_measured(row.measured) if row.measured else {})
            | _with_interval("normalized", normalized.of(row))
            | {"baseline": divisor and subjects.label(divisor)}
            | _sizes(row)
            | _provenance(row)
            | _disturbance(row.measured)
            | place(row)
            | (_met(row) if row.foreign and row.measured else {})
            | {"baseline_implementation": (divisor and implementation(divisor)) or None}
            | {"standing": cell_standing(row.cell).value}
        )
    return found


def place(row: Row) -> Record:
    """The values that a plan chooses, and that tell one cell from another."""
    cell = row.cell
    link = cell.link.model_dump(exclude={"name"})
    return {
        "algorithm": cell.algorithm,
        "category": row.category,
        "root": cell.root,
        "leaf": cell.leaf,
        "depth": cell.depth,
        "site": row.site,
        "profile": cell.link.name,
        **cell.model_dump(exclude={"chain", "link"}),
        **dict.fromkeys(axes.OF_OUR_SERVER if row.foreign else ()),
        **(dict.fromkeys(link) if row.site else link),
    }


def _met(row: Row) -> Record:
    """Of somebody else's server: what the timed handshakes had, not the first look."""
    staple = row.negotiated.get("staple_bytes")
    return {
        "response": row.negotiated.get("response_bytes", row.cell.response),
        "staple": None if staple is None else bool(staple),
    }


def _measured(stats: Measured) -> Record:
    found: Record = {name: getattr(stats, name, None) for name in MEASURED_COLUMNS}
    found |= _with_interval("handshakes_per_s", stats.rate)
    found |= {name: value_of(getattr(stats, name)) for name in ("client_cpu_ms", "server_cpu_ms")}
    if samples := stats.samples:
        found |= _with_interval("median_ms", samples.median_ms)
        found |= _with_interval("p95_ms", samples.p95_ms)
        found |= _with_interval("p99_ms", samples.p99_ms)
        found |= {"bytes_sent": samples.bytes_sent, "bytes_received": samples.bytes_received}
    return found


def _sizes(row: Row) -> Record:
    leaf = row.algorithms[-1] if row.algorithms else None
    return {
        "public_key_bytes": leaf and leaf.public_key_bytes,
        "signature_bytes": leaf and leaf.signature_bytes,
        "flight_bytes": flights.server_flight(row),
    }


def _provenance(row: Row) -> Record:
    return {
        "plugin": stand_ins.plugin(row) or "",
        "imitation": stand_ins.is_imitation(row),
        "rtt_ms": row.rtt_ms,
        "emulator": row.emulator,
        "testbed": row.testbed,
        "cpu": row.host.cpu,
        "cpu_id": row.host.cpu_id,
        "backend": row.software.backend,
        "run": row.source,
        "implementation": implementation(row) or None,
        "server_version": row.software.server,
        "signed_by": row.signed_by and without_numbers(row.signed_by),
        "verified_by": without_numbers("/".join(row.verified_by)) or None,
        **{f"negotiated_{name}": row.negotiated.get(name) for name in _NEGOTIATED},
    }


def _disturbance(stats: Measured | None) -> Record:
    if stats is None:
        return dict.fromkeys(("failures", *(field.name for field in fields(Disturbance))))
    return {"failures": stats.failures, **asdict(stats.disturbance)}


def _with_interval(name: str, estimate: Estimate | None) -> Record:
    low, high = estimate.bounds if estimate else (None, None)
    return {name: value_of(estimate), f"{name}_low": low, f"{name}_high": high}
