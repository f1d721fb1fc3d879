"""Reduce each cell's samples to one row of statistics, holding one cell's samples at a time."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from crosstls import stats as statistics
from crosstls.base.errors import CrosstlsError
from crosstls.plan.names.known import known_algorithms
from crosstls.report import doubts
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
from crosstls.stats import Estimate

UNFINISHED = "the run stopped before this cell; the same command resumes it"
_MOST_TIMES = 200


class Samples:
    """What only a probe that records each handshake can tell."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        durations = [np.asarray(batch.duration_us, float) / 1000 for batch in batches]
        # The last two are None with too few samples: under 20, and under 100.
        median, self.p95_ms, self.p99_ms = statistics.quantiles(durations, (0.5, 0.95, 0.99))
        assert median is not None
        self.median_ms = median
        self.bytes_sent = round(_median([batch.bytes_sent for batch in batches]))
        self.bytes_received = round(_median([batch.bytes_received for batch in batches]))
        self.connect_ms = _median([batch.connect_us for batch in batches]) / 1000
        times = np.concatenate(durations)
        self.some_ms = tuple(map(float, times[:: math.ceil(times.size / _MOST_TIMES)]))
        """Up to 200 of the times, evenly chosen and in their order."""


class Measured:
    """The statistics of a cell's batches, each of which has a handshake."""

    def __init__(
        self, cell: Cell, batches: Sequence[Batch], host: Host, precision: float | None
    ) -> None:
        counts = [batch.handshakes for batch in batches]
        self.handshakes = sum(counts)
        self.batches = len(batches)
        self.seconds = sum(batch.wall_us / 1e6 for batch in batches)
        self.failures = sum(batch.failures for batch in batches)
        self.turns = statistics.cell_rate(cell, batches)
        is_timed = all(b.duration_us and b.bytes_sent and b.bytes_received for b in batches)
        self.samples = Samples(batches) if is_timed else None
        self.client_cpu_ms = _cpu_ms([batch.client_cpu_us for batch in batches], counts)
        self.server_cpu_ms = _cpu_ms([batch.server_cpu_us for batch in batches], counts)
        self.disturbance = doubts.disturbance(batches, host)
        reasons = (
            *doubts.of_sample(cell, batches, self.turns, precision),
            *doubts.of_host(cell, batches, self.disturbance),
        )
        self.noise = "; ".join(reasons)
        """Why the cell deserves less trust; empty for a steady one."""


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
    measured: Measured | None = None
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
        return self.stats.turns.estimate

    @property
    def stats(self) -> Measured:
        if self.measured is None:
            raise ValueError(f"{self.cell.id} was not measured")
        return self.measured

    @property
    def samples(self) -> Samples:
        if self.stats.samples is None:
            raise ValueError(f"{self.cell.id} was counted, not timed")
        return self.stats.samples


@dataclass(frozen=True)
class Study:
    """The rows of one run, or of several that are shown together."""

    folders: Sequence[Path]
    runs: Sequence[Run]
    rows: Sequence[Row]

    @property
    def measured(self) -> list[Row]:
        return [row for row in self.rows if row.measured]


def load_study(folders: Sequence[Path]) -> Study:
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise CrosstlsError("a folder is named twice; name each run once")
    runs = [load_run(folder) for folder in folders]
    rows = [row for index, run in enumerate(runs) for row in _rows(folders[index], run, index)]
    names = _machine_names({_machine(runs[row.run], row) for row in rows})
    rows = [replace(row, machine=names[_machine(runs[row.run], row)]) for row in rows]
    if len({(row.cell, row.site, row.machine) for row in rows}) < len(rows):
        distinct = len({folder.name for folder in folders}) == len(folders)
        sources = [folder.name if distinct else str(folder) for folder in folders]
        rows = [replace(row, source=sources[row.run]) for row in rows]
    return Study(folders, runs, rows)


def _machine(run: Run, row: Row) -> tuple[str, ...]:
    """A cluster's workers are of one kind, and go by the name of the run's first host."""
    cores = f"{row.host.cores} cores"
    return row.host.cpu, row.host.cpu_id or "", cores, run.host.name, run.host.system


def _machine_names(machines: set[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """The CPU's name, and each further fact that tells more of the machines apart."""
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


def _rows(folder: Path, run: Run, index: int) -> Iterator[Row]:
    finished = {result.cell: _row(result, run) for result in iter_results(folder, run)}
    site = next((row.site for row in finished.values() if row.site), None)
    site = site or str(run.plan.get("site") or "")
    lacks_offload = any(row.lacks_offload for row in finished.values())
    for cell in run.cells:
        row = finished.get(cell) or unmeasured(run, cell)
        yield replace(row, run=index, site=row.site or site, lacks_offload=lacks_offload)


def _row(result: CellResult, run: Run) -> Row:
    algorithms = [run.algorithms.get(name) for name in result.cell.chain]
    # A category that was stored may since have been corrected.
    rated = [each and (known_algorithms().get(each.name) or each) for each in algorithms]
    categories = [each.category for each in rated if each and each.category is not None]
    host = result.host or run.host
    batches = [batch for batch in result.batches if batch.handshakes and not batch.pilot]
    is_ok = result.status == "ok"
    measured = Measured(result.cell, batches, host, _precision(run)) if is_ok and batches else None
    empty = is_ok and not batches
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


def _median(columns: Sequence[Sequence[int]]) -> float:
    values = np.concatenate(columns)
    return float(np.median(values)) if values.size else 0


def _cpu_ms(totals_us: Sequence[int | None], counts: Sequence[int]) -> Estimate | None:
    totals_ms = [total / 1000 for total in totals_us if total is not None]
    return statistics.rate(totals_ms, counts) if len(totals_ms) == len(counts) else None
