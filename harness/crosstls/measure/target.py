"""What cells are measured against, and the one loop that measures them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from crosstls.base.errors import ProbeError
from crosstls.measure.overlap import in_halves
from crosstls.measure.turns import Blank, OpenSampler, take_turns
from crosstls.measure.unit import Executor, Observer, Unit
from crosstls.results import CellResult
from crosstls.system.scratch import require_room
from crosstls.system.testbed import TestbedError


class Station(NamedTuple):
    """A target that is ready for one unit."""

    open: OpenSampler
    blank: Blank


class Target(Protocol):
    """A testbed on this host, a bundle's server, or any address."""

    def __call__(self, unit: Unit, observer: Observer, /) -> AbstractContextManager[Station]: ...


def measure_unit(unit: Unit, target: Target, observer: Observer) -> list[CellResult]:
    """Return a result for each cell of `unit`. A cell that fails is a result, not an exception."""
    try:
        with target(unit, observer) as station:
            return take_turns(unit, station.open, station.blank, observer)
    except (TestbedError, ProbeError) as error:
        require_room(str(error))
        return [CellResult(cell=cell, status="failed", reason=str(error)) for cell in unit.cells]


def one_by_one(target: Target) -> Executor:
    def measure(unit: Unit, observer: Observer) -> list[CellResult]:
        return measure_unit(unit, target, observer)

    def execute(
        units: Sequence[Unit], observer: Observer, keep: Callable[[CellResult], None]
    ) -> None:
        for unit in units:
            halved = unit.overlapping and len(unit.cells) > 1
            for result in in_halves(unit, observer, measure) if halved else measure(unit, observer):
                keep(result)

    return execute
