"""Measure the two halves of a unit at once, each on a link of its own."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from crosstls.measure.unit import Observer, Unit
from crosstls.results import CellResult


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
    first, second = (unit.model_copy(update={"cells": unit.cells[n::2]}) for n in (0, 1))
    relay = _Relay(observer)
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(measure, second, relay)
        try:
            results = measure(first, relay) + other.result()
        finally:
            relay.stopped = True
    return sorted(results, key=lambda result: unit.cells.index(result.cell))
