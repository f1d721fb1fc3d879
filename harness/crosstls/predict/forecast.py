"""From a schedule to a prediction for each of its cells."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from crosstls.predict import scope, servers, simulator
from crosstls.predict.flights import Flights, calibrate, handshake_of
from crosstls.predict.simulator import Timing
from crosstls.report.rows import Row, unmeasured
from crosstls.results import Cell, Run, Software, windows
from crosstls.schedule import Schedule

Status = Literal["predicted", "declined", "skipped", "failed"]


@dataclass(frozen=True)
class Prediction:
    """Only a cell that is "predicted" has more than a reason."""

    cell: Cell
    status: Status
    reason: str = ""
    timing: Timing | None = None
    handshake: Timing | None = None
    """To the end of the handshake. It is None with mutual TLS, which only a reply confirms."""
    spare_bytes: int | None = None
    """The room that the server's flight leaves in the first window, or negative if it is over.
    None for a resumed handshake, which has no certificate to grow."""
    server_cpu_ms: float | None = None
    """For one connection with its reply, on a busy server."""


@dataclass(frozen=True)
class Forecast:
    run: Run
    predictions: Sequence[Prediction]
    flights: Mapping[Cell, Flights]
    software: Mapping[str, Software]
    """By stack."""

    def row(self, cell: Cell) -> Row:
        """So that a predicted cell is named and marked as a measured one is."""
        return unmeasured(self.run, cell, self.software.get(cell.stack))


def forecast(schedule: Schedule, say: Callable[[str], None]) -> Forecast:
    outcomes = {
        each.cell: Prediction(
            each.cell, "failed" if each.status == "failed" else "skipped", each.reason
        )
        for each in schedule.skipped
    }
    due: dict[Cell, list[Cell]] = {}
    for cell in (cell for unit in schedule.units for cell in unit.cells):
        if reason := next(scope.objections(cell), None):
            outcomes[cell] = Prediction(cell, "declined", reason)
        else:
            due.setdefault(handshake_of(cell), []).append(cell)

    say(f"Timing {len(due):,} kinds of handshake on this host, without a network.")
    known: dict[Cell, Flights] = {}
    for handshake, flights in zip(due, calibrate(list(due), schedule.units[0]), strict=True):
        if isinstance(flights, str):
            outcomes |= {cell: Prediction(cell, "failed", flights) for cell in due[handshake]}
        elif reason := next(scope.objections_to(flights), None):
            outcomes |= {cell: Prediction(cell, "declined", reason) for cell in due[handshake]}
        else:
            known[handshake] = flights

    cases = [(cell, flights) for handshake, flights in known.items() for cell in due[handshake]]
    say(f"Simulating {len(cases):,} cells.")
    outcomes |= {each.cell: each for each in predict(cases)}
    predictions = [outcomes[cell] for cell in schedule.run.cells]
    return Forecast(schedule.run, predictions, known, schedule.software)


def predict(cases: Sequence[simulator.Case]) -> list[Prediction]:
    brief = {"until": "handshake", "response": 0}
    handshakes = [(cell.model_copy(update=brief), flights) for cell, flights in cases]
    times = simulator.timings([*cases, *handshakes])
    return [
        Prediction(
            cell,
            "predicted",
            timing=whole,
            handshake=None if cell.mutual else handshake,
            spare_bytes=None if cell.resumption else _spare_bytes(cell, flights, handshake),
            server_cpu_ms=servers.server_cpu_ms(cell, flights),
        )
        if math.isfinite(whole.p95_ms or whole.median_ms)
        else Prediction(cell, "declined", "too many simulated connections never ended")
        for (cell, flights), whole, handshake in zip(
            cases, times, times[len(cases) :], strict=False
        )
    ]


def _spare_bytes(cell: Cell, flights: Flights, handshake: Timing) -> int:
    if cell.transport == "quic":
        limit = windows.quic_limit(handshake.hello_bytes, retried=cell.retry)
        return limit.size - handshake.bytes_received
    sizes = [message.bytes for message in flights.messages if message.flight == 1]
    return windows.tcp_limit(cell.link, sizes).size - windows.flight_bytes(sizes)
