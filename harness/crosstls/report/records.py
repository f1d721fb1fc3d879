"""Each cell as named values: the columns of results.csv and results.json, and of `check`."""

from collections.abc import Sequence
from dataclasses import asdict, fields

from crosstls.plan.names.standing import cell_standing
from crosstls.report import axes, flights, stand_ins
from crosstls.report.baseline import Normalized
from crosstls.report.bottleneck import bottleneck, round_trips
from crosstls.report.doubts import Disturbance
from crosstls.report.implementations import implementation
from crosstls.report.rows import Row, without_numbers
from crosstls.stats import Estimate, value_of

Record = dict[str, object]
"""None is a value that is unknown, or does not apply."""

# Scripts may count columns, so those of release 0.1 keep their places, and others follow.
_RELEASED = (
    *("algorithm", "delay_ms", "status", "reason", "handshakes", "handshakes_per_s", "median_ms"),
    *("p95_ms", "p99_ms", "bytes_received", "bytes_sent", "round_trips", "client_cpu_ms"),
    *("server_cpu_ms", "noise", "bottleneck", "batches", "seconds"),
    *("handshakes_per_s_low", "handshakes_per_s_high", "median_ms_low", "median_ms_high"),
    *("p95_ms_low", "p95_ms_high", "p99_ms_low", "p99_ms_high"),
    *("category", "root", "leaf", "depth", "group", "stack", "send_intermediates", "compression"),
    *("mutual", "resumption", "padding", "clients", "server", "probe", "until", "repeat"),
    *("profile", "jitter_ms", "loss_percent", "rate_bit_s", "mtu", "initial_window"),
    *("congestion_control", "rtt_ms", "emulator", "testbed", "site", "cpu", "backend", "run"),
)
_COUNTED = ("handshakes", "batches", "seconds", "failures", "noise")
_NEGOTIATED = ("group", "signature", "cipher")


def records(rows: Sequence[Row], normalized: Normalized | None = None) -> list[Record]:
    normalized = normalized or Normalized(rows)
    subjects = axes.subjects(rows)
    return [_record(row, normalized, subjects) for row in rows]


def _record(row: Row, normalized: Normalized, subjects: axes.Grouping) -> Record:
    divisor = normalized.divisor(row)
    leaf = row.algorithms[-1] if row.algorithms else None
    return {
        **dict.fromkeys(_RELEASED),
        "status": row.status,
        "reason": row.reason,
        **_with_interval("normalized", normalized.of(row)),
        "baseline": divisor and subjects.label(divisor),
        "public_key_bytes": leaf and leaf.public_key_bytes,
        "signature_bytes": leaf and leaf.signature_bytes,
        "flight_bytes": flights.server_flight(row),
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
        **dict.fromkeys(("failures", *(field.name for field in fields(Disturbance)))),
        **place(row),
        **(_measured(row) if row.measured else {}),
        "baseline_implementation": (divisor and implementation(divisor)) or None,
        "standing": cell_standing(row.cell).value,
    }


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


def _measured(row: Row) -> Record:
    stats = row.stats
    found: Record = {name: getattr(stats, name) for name in _COUNTED}
    found |= _with_interval("handshakes_per_s", row.rate)
    found |= {name: value_of(getattr(stats, name)) for name in ("client_cpu_ms", "server_cpu_ms")}
    found |= {"bottleneck": bottleneck(row), **asdict(stats.disturbance)}
    if samples := stats.samples:
        found |= _with_interval("median_ms", samples.median_ms)
        found |= _with_interval("p95_ms", samples.p95_ms)
        found |= _with_interval("p99_ms", samples.p99_ms)
        found |= {"bytes_sent": samples.bytes_sent, "bytes_received": samples.bytes_received}
        found["round_trips"] = round_trips(row)
    if row.foreign:  # Of somebody else's server: what the timed handshakes had, not the first look.
        staple = row.negotiated.get("staple_bytes")
        found["response"] = row.negotiated.get("response_bytes", row.cell.response)
        found["staple"] = None if staple is None else bool(staple)
    return found


def _with_interval(name: str, estimate: Estimate | None) -> Record:
    low, high = estimate.bounds if estimate else (None, None)
    return {name: value_of(estimate), f"{name}_low": low, f"{name}_high": high}
