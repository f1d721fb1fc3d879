"""Reduce each cell's samples to one row of statistics, holding one cell's samples at a time."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from crosstls import stats as statistics
from crosstls.base.errors import CrosstlsError
from crosstls.plan.names.known import known_algorithms
from crosstls.report import doubts
from crosstls.report.bottleneck import Cost, bottleneck
from crosstls.results import (
    Algorithm,
    Batch,
    Cell,
    CellResult,
    Host,
    Run,
    Software,
    iter_results,
    load_run,
)
from crosstls.stats import Estimate, value_of

UNFINISHED = "the run stopped before this cell; the same command resumes it"
_MOST_TIMES = 200


@dataclass(frozen=True, slots=True)
class Samples:
    """What only a probe that records each handshake can tell."""

    median_ms: Estimate
    p95_ms: Estimate | None
    p99_ms: Estimate | None
    """None with too few samples: under 20, and under 100."""
    bytes_sent: int
    bytes_received: int
    connect_ms: float
    some_ms: tuple[float, ...]
    """Up to 200 of the times, evenly chosen and in their order."""


@dataclass(frozen=True, slots=True)
class Row:
    """A cell, whatever its outcome."""

    cell: Cell
    status: str
    reason: str
    category: int | None
    """That of the chain's weakest algorithm."""
    family: str
    host: Host
    software: Software
    site: str
    """Where the client was, on a real network. Such a cell has no link settings."""
    testbed: str
    emulator: str
    rtt_ms: float | None
    source: str = ""
    """The run's folder, where merged runs would otherwise hold the same cell twice."""
    measured: "Measured | None" = None
    machine: str = ""
    """The CPU, and whatever else tells this host from the study's others."""
    run: int = 0
    """Which of the study's runs holds the cell."""
    signed_by: str | None = None
    verified_by: tuple[str, ...] = ()
    algorithms: tuple[Algorithm | None, ...] = ()
    """The facts of the chain's algorithms, from root to leaf."""
    own_group: Algorithm | None = None
    """The facts of the group, if it is the plan's own."""
    negotiated: Mapping[str, object] = field(default_factory=dict)
    captured: bool = False
    lacks_offload: bool = False
    foreign: bool = False
    """The server was somebody else's, so the axes that set up ours say nothing of it."""
    server_software: Software | None = None
    """That of a bundle's server. `software` is then the client's."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What the user calls algorithms and chains, where that is not their own name."""
    tag: str = ""
    """What follows the chain's name in a label."""

    def relative_to(self, other: "Row") -> Estimate:
        """This cell's rate over another's. Cells that took turns are paired turn by turn."""
        if (self.run, self.cell.link, self.host) == (other.run, other.cell.link, other.host):
            return self.stats.turns.relative_to(other.stats.turns)
        return self.rate.relative_to(other.rate)

    def recorded(self, key: str) -> int:
        """A size or a time among what was negotiated. 0 if it is missing, or cannot be true."""
        number = self.negotiated.get(key)
        return number if isinstance(number, int) and 0 < number < 2**53 else 0

    @property
    def round_trip_ms(self) -> float:
        """As it was measured, or else the link's nominal one."""
        return self.rtt_ms or self.cell.link.rtt_ms

    @property
    def rate(self) -> Estimate:
        return self.stats.rate

    @property
    def stats(self) -> "Measured":
        if self.measured is None:
            raise ValueError(f"{self.cell.id} was not measured")
        return self.measured

    @property
    def samples(self) -> Samples:
        if self.stats.samples is None:
            raise ValueError(f"{self.cell.id} was counted, not timed")
        return self.stats.samples


@dataclass(frozen=True, slots=True)
class Measured:
    handshakes: int
    batches: int
    seconds: float
    rate: Estimate
    samples: Samples | None
    client_cpu_ms: Estimate | None
    server_cpu_ms: Estimate | None
    round_trips: float | None
    bottleneck: str
    noise: str
    """Why the cell deserves less trust; empty for a steady one."""
    turns: statistics.CellRate
    disturbance: doubts.Disturbance
    failures: int


@dataclass(frozen=True)
class Study:
    """The rows of one run, or of several that are shown together."""

    runs: Sequence[Run]
    rows: Sequence[Row]

    @property
    def measured(self) -> list[Row]:
        return [row for row in self.rows if row.measured]


def load_study(folders: Sequence[Path]) -> Study:
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise CrosstlsError("a folder is named twice; name each run once")
    runs = [load_run(folder) for folder in folders]
    tables = [list(_rows(folder, run)) for folder, run in zip(folders, runs, strict=True)]
    machines = _machine_names(runs, tables)
    tables = [
        [replace(row, run=index, machine=machines[_machine(run, row)]) for row in table]
        for index, (run, table) in enumerate(zip(runs, tables, strict=True))
    ]
    places = Counter((row.cell, row.site, row.machine) for table in tables for row in table)
    if max(places.values(), default=0) > 1:
        distinct = len({folder.name for folder in folders}) == len(folders)
        tables = [
            [replace(row, source=folder.name if distinct else str(folder)) for row in table]
            for folder, table in zip(folders, tables, strict=True)
        ]
    return Study(runs, [row for table in tables for row in table])


def _machine(run: Run, row: Row) -> tuple[str, ...]:
    """A cluster's workers are of one kind, and go by the name of the run's first host."""
    cores = f"{row.host.cores} cores"
    return row.host.cpu, row.host.cpu_id or "", cores, run.host.name, run.host.system


def _machine_names(runs: Sequence[Run], tables: Sequence[list[Row]]) -> dict[tuple[str, ...], str]:
    """The CPU's name, and each further fact that tells more of the machines apart."""
    machines = {_machine(run, row) for run, rows in zip(runs, tables, strict=True) for row in rows}
    told = [0]
    for fact in range(1, max(map(len, machines), default=0)):
        kinds = [
            len({tuple(m[i] for i in facts) for m in machines}) for facts in (told, [*told, fact])
        ]
        told += [fact] if kinds[1] > kinds[0] else []
    return {each: ", ".join(filter(None, (each[fact] for fact in told))) for each in machines}


def without_numbers(text: str) -> str:
    """The harness loads each of a plan's own schemes as a provider, under a name of no interest."""
    return re.sub(r"\bplugin-\d+\b", "plug-in", text)


def timed(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.measured and row.measured.samples]


def unmeasured(run: Run, cell: Cell, software: Software | None = None) -> Row:
    """A row without samples. `software` is that of the cell's stack, where the run has several."""
    return _row(CellResult(cell=cell, status="skipped", reason=UNFINISHED, software=software), run)


def _rows(folder: Path, run: Run) -> Iterator[Row]:
    finished = {result.cell: _row(result, run) for result in iter_results(folder, run)}
    site = next((row.site for row in finished.values() if row.site), None)
    site = site or str(run.plan.get("site") or "")
    lacks_offload = any(row.lacks_offload for row in finished.values())
    for cell in run.cells:
        row = finished.get(cell) or unmeasured(run, cell)
        yield replace(row, site=row.site or site, lacks_offload=lacks_offload)


def _row(result: CellResult, run: Run) -> Row:
    algorithms = [run.algorithms.get(name) for name in result.cell.chain]
    # A category that was stored may since have been corrected.
    rated = [each and (known_algorithms().get(each.name) or each) for each in algorithms]
    categories = [each.category for each in rated if each and each.category is not None]
    host = result.host or run.host
    measured = _measure(result, host, _precision(run)) if result.status == "ok" else None
    empty = result.status == "ok" and measured is None
    return Row(
        cell=result.cell,
        status="failed" if empty else result.status,
        reason="no handshake was completed" if empty else without_numbers(result.reason),
        category=min(categories) if len(categories) == len(algorithms) else None,
        family=algorithms[-1].family if algorithms[-1] else result.cell.leaf,
        host=host,
        software=result.software or run.software,
        site=result.site or "",
        testbed=result.testbed or "",
        emulator=result.emulator or "",
        rtt_ms=result.rtt_ms,
        measured=measured,
        signed_by=result.signed_by,
        verified_by=result.verified_by,
        algorithms=tuple(algorithms),
        own_group=run.algorithms.get(result.cell.group),
        negotiated=result.negotiated,
        lacks_offload=result.lacks_offload,
        captured=result.capture is not None,
        foreign="address" in result.negotiated or "offer" in run.plan,
        server_software=_server_software(run),
    )


def _server_software(run: Run) -> Software | None:
    """A bundle describes only its first stack."""
    server = run.plan.get("server")
    if not isinstance(server, dict) or "software" not in server:
        return None
    one_stack = len({cell.stack for cell in run.cells}) == 1
    return Software.model_validate(server["software"]) if one_stack else None


def _precision(run: Run) -> float | None:
    sampling = run.plan.get("sampling")
    percent = sampling.get("precision") if isinstance(sampling, dict) else None
    return percent / 100 if isinstance(percent, int | float) else None


def _measure(result: CellResult, host: Host, precision: float | None) -> Measured | None:
    cell = result.cell
    batches = [batch for batch in result.batches if batch.handshakes and not batch.pilot]
    if not batches:
        return None
    counts, seconds = [b.handshakes for b in batches], [b.wall_us / 1e6 for b in batches]
    turns = statistics.cell_rate(cell, batches)
    rate, seen = turns.estimate, doubts.disturbance(batches, host)
    reasons = (
        *doubts.of_sample(cell, batches, turns, precision),
        *doubts.of_host(cell, batches, seen),
    )
    samples = _samples(batches)
    client_cpu = _cpu_ms([batch.client_cpu_us for batch in batches], counts)
    server_cpu = _cpu_ms([batch.server_cpu_us for batch in batches], counts)
    client_ms, server_ms = value_of(client_cpu), value_of(server_cpu)
    received, median_ms = (samples.bytes_received, samples.median_ms.value) if samples else (0, 0)
    cost = Cost(rate.value, client_ms, server_ms, received, median_ms)
    return Measured(
        handshakes=sum(counts),
        batches=len(batches),
        seconds=sum(seconds),
        rate=rate,
        samples=samples,
        client_cpu_ms=client_cpu,
        server_cpu_ms=server_cpu,
        round_trips=_round_trips(result, cost) if samples else None,
        bottleneck=bottleneck(result, host, cost),
        noise="; ".join(reasons),
        turns=turns,
        disturbance=seen,
        failures=sum(batch.failures for batch in batches),
    )


def _samples(batches: Sequence[Batch]) -> Samples | None:
    if not all(
        batch.duration_us and batch.bytes_sent and batch.bytes_received for batch in batches
    ):
        return None
    durations = [np.asarray(batch.duration_us, float) / 1000 for batch in batches]
    median, p95, p99 = statistics.quantiles(durations, (0.5, 0.95, 0.99))
    assert median is not None
    sent = np.median(np.concatenate([batch.bytes_sent for batch in batches]))
    received = np.median(np.concatenate([batch.bytes_received for batch in batches]))
    connects = np.concatenate([batch.connect_us for batch in batches])
    connect_ms = float(np.median(connects)) / 1000 if connects.size else 0
    times = np.concatenate(durations)
    some_ms = tuple(map(float, times[:: math.ceil(times.size / _MOST_TIMES)]))
    return Samples(median, p95, p99, round(sent), round(received), connect_ms, some_ms)


def _cpu_ms(totals_us: Sequence[int | None], counts: Sequence[int]) -> Estimate | None:
    totals_ms = [total / 1000 for total in totals_us if total is not None]
    return statistics.rate(totals_ms, counts) if len(totals_ms) == len(counts) else None


def _round_trips(result: CellResult, cost: Cost) -> float | None:
    """The median in measured round trips, unless work or queueing could pass for half of one."""
    busy_ms = result.cell.clients * cost.busy_ms(result.cell.link)
    if not result.rtt_ms or busy_ms > result.rtt_ms / 2:
        return None
    return cost.median_ms / result.rtt_ms
