"""What cells are measured against, and the one loop that measures them."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial

from crosstls.base.errors import ProbeError
from crosstls.measure.turns import Blank, OpenSampler, take_turns
from crosstls.measure.unit import Keep, Observer, Unit
from crosstls.results import CellResult
from crosstls.system.scratch import require_room
from crosstls.system.testbed import TestbedError

Station = tuple[OpenSampler, Blank]
"""A target that is ready for one unit."""
Target = Callable[[Unit, Observer], AbstractContextManager[Station]]
"""A testbed on this host, a bundle's server, or any address."""


def one_by_one(target: Target, units: Sequence[Unit], observer: Observer, keep: Keep) -> None:
    """With its target given, this is an `Executor`."""
    measure = partial(_measure_unit, target)
    for unit in units:
        halved = unit.overlapping and len(unit.cells) > 1
        for result in in_halves(unit, observer, measure) if halved else measure(unit, observer):
            keep(result)


def _measure_unit(target: Target, unit: Unit, observer: Observer) -> list[CellResult]:
    """Return a result for each cell of `unit`. A cell that fails is a result, not an exception."""
    try:
        with target(unit, observer) as (open_sampler, blank):
            return take_turns(unit, open_sampler, blank, observer)
    except (TestbedError, ProbeError) as error:
        require_room(str(error))
        return unit.failed(str(error))


class _StoppedError(Exception):
    """The other half, or the user, has ended the run."""


class _Relay(Observer):
    """Lets one half at a time speak to the observer, and neither once the run has ended."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._lock = threading.Lock()
        self.stopped = False

    def status(self, text: str) -> None:
        if self.stopped:
            raise _StoppedError
        with self._lock:
            self._observer.status(text)

    def batch(self, so_far: CellResult) -> None:
        with self._lock:
            self._observer.batch(so_far)


def in_halves(
    unit: Unit, observer: Observer, measure: Callable[[Unit, Observer], list[CellResult]]
) -> list[CellResult]:
    """Measure the two halves of a unit at once, each on a link of its own."""
    first, second = (unit.model_copy(update={"cells": unit.cells[n::2]}) for n in (0, 1))
    relay = _Relay(observer)
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(measure, second, relay)
        try:
            results = measure(first, relay) + other.result()
        finally:
            relay.stopped = True
    return sorted(results, key=lambda result: unit.cells.index(result.cell))
