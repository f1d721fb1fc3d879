"""Compare the handshake rates of stacks, by a plan in which they take short turns."""

from collections import defaultdict
from statistics import median

from crosstls.base.errors import CrosstlsError
from crosstls.bench.output import Record, Table
from crosstls.bench.samples import Contest, mean_and_least, ratio
from crosstls.measure import measure_here
from crosstls.measure.unit import Observer
from crosstls.plan import Plan
from crosstls.results import Batch, CellResult
from crosstls.schedule import prepare
from crosstls.system import testbed

Providers = dict[str, dict[str, str]]
Turns = dict[str, list[Batch]]
"""Each stack's. Those with the same index are of one round."""

_BATCH = 5
# Where a process's memory happens to land moves its speed by a percent or two.
_CLASSICAL_STARTS = 10
_TITLE = "Handshakes per second, and their ratio by the wall clock and by both ends' CPU time"


def engines(sets: list[str], stacks: dict[str, Providers], turns: int) -> Table:
    ours, theirs = stacks
    records = [
        {"chain": name} | _compare(found, ours, theirs)
        for name, found in _measure(sets, stacks, turns).items()
    ]
    means = {key: mean_and_least(row[key] for row in records)[0] for key in ("ratio", "by CPU")}
    return Table(
        "handshakes", _TITLE, [*records, {"chain": f"geometric mean of {len(records)}", **means}]
    )


def classical(turns: int) -> Table:
    # A stack prefers its first provider. Preferring ours adds SLH-DSA's twelve entries to TLS.
    cross = {"accelerate": "none"}
    usual: dict[str, Providers] = {"default settings": {"default": {}, "cross": cross}}
    others: dict[str, Providers] = {
        "preferred": {"cross": cross},
        "tls_algorithms = CROSS*": {"cross": cross | {"tls_algorithms": "CROSS*"}},
        "absent on both sides": {},
    }
    chains = {"Ed25519": usual | others, "ECDSA-P256": usual}
    records: list[Record] = []
    for name, rows in chains.items():
        stacks = {f"row{index}": each for index, each in enumerate(rows.values())}
        found = _measure([name] * _CLASSICAL_STARTS, stacks | {"absent": {}}, turns)[name]
        for label, stack in zip(rows, stacks, strict=True):
            row = _compare(found | {"loaded": found[stack]}, "loaded", "absent")
            records.append({"chain": f"{name}, {label}"} | row)
    return Table("handshakes", _TITLE, records)


def _measure(algorithms: list[str], stacks: dict[str, Providers], turns: int) -> dict[str, Turns]:
    sweep = {"algorithms": algorithms, "links": [{"delay": "0ms"}]}
    sampling = {
        "seconds": "1ms",
        "batches": turns,
        "min_handshakes": _BATCH * turns,
        "warmup": _BATCH,
    }
    plan = {"name": "bench", "sweeps": [sweep], "stacks": stacks, "sampling": sampling}
    schedule = prepare(Plan.model_validate(plan), testbed.select("auto").name)
    results: list[CellResult] = []
    measure_here(schedule.units, Observer(), results.append)
    found: dict[str, Turns] = defaultdict(lambda: defaultdict(list))
    for result in results:
        if result.status != "ok":
            raise CrosstlsError(f"{result.cell.algorithm}, {result.cell.stack}: {result.reason}")
        found[result.cell.algorithm][result.cell.stack] += result.batches
    return found


def _compare(found: Turns, ours: str, theirs: str) -> Record:
    wall: Contest = {s: [b.wall_us / b.handshakes for b in found[s]] for s in (ours, theirs)}
    cpu: Contest = {
        s: [((b.client_cpu_us or 0) + (b.server_cpu_us or 0)) / b.handshakes for b in found[s]]
        for s in wall
    }
    rates: Record = {stack: round(1e6 / median(each)) for stack, each in wall.items()}
    return rates | {"ratio": ratio(wall, theirs, ours), "by CPU": ratio(cpu, theirs, ours)}
