"""Conduct a run: resume what a folder holds, measure the rest, keep each result, and report."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from rich.console import Console

from crosstls.base.errors import CrosstlsError
from crosstls.measure.unit import Executor, Observer, Unit
from crosstls.plan.sampling import Sampling
from crosstls.results import CellResult
from crosstls.results.store import Store, StoreError, default_folder, open_store
from crosstls.run.progress import Meter, format_duration, show_progress
from crosstls.schedule import Schedule
from crosstls.schedule.estimate import total_seconds

FAILED_STATUS = 1
RESULTS_FOLDER = Path("results")


def dated_folder(kind: str) -> Path:
    return RESULTS_FOLDER / f"{kind}-{datetime.now(UTC):%Y%m%d-%H%M%S}"


def plain_console(*, stderr: bool = False) -> Console:
    """A console on which users' text stays text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


@dataclass
class _Keeper(Observer):
    store: Store
    meter: Meter
    sampling: Sampling
    console: Console
    failures: int = 0

    def status(self, text: str) -> None:
        self.meter.status(text)

    def batch(self, so_far: CellResult) -> None:
        share = len(so_far.batches) / self.sampling.all_turns(so_far.cell)
        (self.store.keep_partial if share < 1 else self.store.keep)(so_far)
        self.meter.advance(so_far.cell, share)

    def keep(self, result: CellResult) -> None:
        self.store.keep(result)
        self.meter.advance(result.cell, 1)
        if not self.store.is_measured(result.cell):
            self.failures += 1
            cell = result.cell
            self.console.print(f"failed: {cell.algorithm} at {cell.setting}: {result.reason}")


def conduct(schedule: Schedule, out: Path | None, executor: Executor) -> int:
    """Measure into `out`, or into a folder under results/, and return the exit status."""
    console = plain_console(stderr=True)
    folder = out or default_folder(RESULTS_FOLDER, schedule.run)
    with _stopping_on_signals(), open_store(folder, schedule.run) as store:
        try:
            failures = _measure(schedule, store, executor, console)
            _report(folder, console)
        except KeyboardInterrupt:
            console.print(f"{folder} keeps what is measured; the same command resumes.")
            raise
        store.finish()
    return FAILED_STATUS if failures else 0


def _measure(schedule: Schedule, store: Store, executor: Executor, console: Console) -> int:
    failed = [result for result in schedule.skipped if result.status == "failed"]
    for result in schedule.skipped:
        store.keep(result)
    for reason in dict.fromkeys(result.reason for result in failed):
        console.print(f"failed: {reason}")
    units = [unit for whole in schedule.units if (unit := _remainder(whole, store))]
    seconds = {cell.id: schedule.seconds[cell.id] for unit in units for cell in unit.cells}
    done = len(schedule.seconds) - len(seconds)
    if done or any(unit.earlier for unit in units):
        console.print(f"Resuming {store.folder}: {done} of {len(schedule.seconds)} cells are done.")
    if not units:
        return len(failed)
    left_out = len(schedule.skipped) - len(failed)
    skipped = f" ({left_out} skipped)" if left_out else ""
    length = format_duration(total_seconds(seconds))
    cells = f"{len(seconds)} cell{'s' * (len(seconds) > 1)}"
    console.print(f"Measuring {cells}{skipped} into {store.folder}: about {length}.")
    with show_progress(console, seconds) as meter:
        keeper = _Keeper(store, meter, units[0].sampling, console)
        executor(units, keeper, keeper.keep)
    return len(failed) + keeper.failures


def _remainder(unit: Unit, store: Store) -> Unit | None:
    cells = tuple(cell for cell in unit.cells if not store.is_measured(cell))
    earlier = {cell.id: batches for cell in cells if (batches := store.earlier_batches(cell))}
    update = {"cells": cells, "earlier": earlier, "seed": store.run.seed}
    return unit.model_copy(update=update) if cells else None


def _report(folder: Path, console: Console) -> None:
    # Late, because the plotting libraries load slowly and a dry run has no need of them.
    from crosstls.report.terminal import print_summary
    from crosstls.report.writer import write_report

    console.print("Writing the report.")
    try:
        report = write_report(folder)
    except (CrosstlsError, OSError) as error:
        raise StoreError(
            f"the samples are stored, but not the report: {error}. "
            "Fix that, and the same command resumes"
        ) from error
    print_summary(report)


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    """Treat a plain `kill` like Ctrl-C."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
