"""Cells take turns in shuffled batches, so that a drift in the machine's speed meets them all."""

import math
import random
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import partial

from crosstls.base.errors import CrosstlsError
from crosstls.measure.endpoints import Sampler
from crosstls.measure.unit import Observer, Unit
from crosstls.plan.sampling import Sampling
from crosstls.results import Batch, Cell, CellResult
from crosstls.system.load import read_load
from crosstls.system.scratch import NoRoomError, require_room

OpenSampler = Callable[[Cell], AbstractContextManager[Sampler]]
Blank = Callable[[Cell], CellResult]

# The main sample's interval is itself an estimate, and would be too wide every other time.
_RESERVE = 2


@dataclass
class _Runner:
    """One cell on its way. A failure ends it, and drops its timings."""

    blank: CellResult
    sampling: Sampling
    batches: list[Batch]
    failure: str | None = None
    processes: ExitStack = field(default_factory=ExitStack)
    sampler: Sampler | None = None
    main_seconds: float = 0

    @property
    def turns_left(self) -> int:
        return 0 if self.failure else self.sampling.all_turns(self.blank.cell) - len(self.batches)

    def start(self, open_sampler: OpenSampler) -> None:
        cell = self.blank.cell
        self.sampler = self.processes.enter_context(open_sampler(cell))
        # Each s_time is a new process, which nothing can warm up.
        if self.sampling.warmup and cell.probe == "probe":
            self.sampler.batch(self.sampling.warmup * cell.clients, 0)

    def take_turn(self) -> None:
        """Measure an equal share of the handshakes and of the time that are still due."""
        if self.sampler is None:
            raise ValueError("a cell must be started before its turn")
        cell, sampling = self.blank.cell, self.sampling
        stage, turns = self.batches, sampling.turns(cell)
        count, seconds = sampling.min_handshakes, sampling.seconds
        is_main = len(stage) >= turns
        if is_main:
            self.main_seconds = self.main_seconds or _seconds_after(stage[:turns], cell, sampling)
            stage, turns, seconds = stage[turns:], sampling.main_turns(cell), self.main_seconds
        left = turns - len(stage)
        count -= sum(batch.handshakes for batch in stage)
        if cell.probe == "s_time":
            seconds *= left / turns
        else:
            seconds -= sum(batch.wall_us for batch in stage) / 1e6
        start = read_load()
        batch = self.sampler.batch(
            max(math.ceil(count / left), cell.clients), max(seconds, 0) / left
        )
        load = read_load().since(start, _cpu_us(batch))
        pilot = sampling.precision is not None and not is_main
        self.batches.append(batch.model_copy(update={"load": load, "pilot": pilot}))

    def attempt(self, step: Callable[[], None]) -> None:
        """An error of the host, such as too many open files, is no cell's, and ends the run."""
        try:
            step()
        except NoRoomError:
            raise
        except (CrosstlsError, OSError) as error:
            require_room(str(error))
            if isinstance(error, OSError):
                raise
            self.failure = str(error)
            self.processes.close()

    def result(self) -> CellResult:
        if self.failure:
            return self.blank.model_copy(update={"status": "failed", "reason": self.failure})
        facts = self.sampler.facts() if self.sampler else {}
        return self.blank.model_copy(
            update=facts | {"status": "ok", "batches": tuple(self.batches)}
        )


def _seconds_after(pilot: list[Batch], cell: Cell, sampling: Sampling) -> float:
    """How long to sample for a wanted precision.

    Stopping once the interval looks narrow would favour the samples that met no slow handshake.
    So, as in Stein's two-stage rule, a pilot fixes the length, and only what follows it is counted.
    """
    # Late, because SciPy loads slowly and most runs have no need of it before the report.
    from crosstls.stats import cell_rate

    batches = [batch for batch in pilot if batch.handshakes]
    rate = cell_rate(cell, batches) if batches else None
    if rate is None or rate.estimate.margin is None or sampling.precision is None:
        return sampling.budget
    spent = sum(batch.wall_us for batch in batches) / 1e6
    for_margin = spent * (100 * rate.estimate.margin / sampling.precision) ** 2
    for_tail = rate.handshakes_for_tail / rate.estimate.value
    return min(max(spent, _RESERVE * max(for_margin, for_tail)), sampling.budget)


def _cpu_us(batch: Batch) -> float:
    """What the peers and the delay line took, for the uncounted handshakes too."""
    counted = (batch.client_cpu_us or 0) + (batch.server_cpu_us or 0)
    attempts = batch.handshakes + batch.failures
    share = batch.made / attempts if batch.made and attempts else 1
    return counted * share + (batch.emulation.cpu_us if batch.emulation else 0)


def take_turns(
    unit: Unit, open_sampler: OpenSampler, blank: Blank, observer: Observer
) -> list[CellResult]:
    """Measure the unit's cells. `blank` gives a cell's result as it stands before any batch."""
    runners = [
        _Runner(blank(cell), unit.sampling, list(unit.earlier.get(cell.id, ())))
        for cell in unit.cells
    ]
    order = random.Random(f"{unit.seed}/{unit.cells[0].id}")
    with ExitStack() as stack:
        for runner in runners:
            stack.enter_context(runner.processes)
            if runner.turns_left > 0:
                observer.status(f"warming up {runner.blank.cell.algorithm}")
                runner.attempt(partial(runner.start, open_sampler))
        # After an interruption, the cells that are a turn behind catch up first.
        while (most := max(runner.turns_left for runner in runners)) > 0:
            due = [runner for runner in runners if runner.turns_left == most]
            for runner in order.sample(due, len(due)):
                observer.status(runner.blank.cell.algorithm)
                runner.attempt(runner.take_turn)
                if not runner.failure:
                    observer.batch(runner.result())
    return [runner.result() for runner in runners]
