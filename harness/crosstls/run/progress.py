"""Progress and the time left: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.table import Column

from crosstls.results import Cell
from crosstls.schedule.estimate import total_seconds

_LOG_INTERVAL_S = 15
# The pace so far corrects the estimates, and counts for little until this much has been seen.
_PRIOR_S = 30


def format_duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


class Meter:
    """Weighs each cell by the seconds that it is expected to take."""

    def __init__(self, bar: Progress, seconds: Mapping[str, float]) -> None:
        self._bar = bar
        self._expected = dict(seconds)
        self._left = dict(seconds)
        self._total = sum(seconds.values())
        self._with_report = total_seconds(seconds)
        self._done = 0.0
        self._finished = 0
        self._started = self._logged = time.monotonic()
        self._task = bar.add_task("", total=self._total, summary=self._summary())

    def status(self, text: str) -> None:
        self._bar.update(self._task, description=text, refresh=True)

    def advance(self, cell: Cell, share: float) -> None:
        """Note that `share` of a cell's turns are over."""
        key = cell.id
        left = self._expected[key] * (1 - share)
        self._done += self._left[key] - left
        self._finished += left == 0 and self._left[key] > 0
        self._left[key] = left
        summary = f"{cell.link.label}: {self._summary()}"
        self._bar.update(self._task, completed=self._done, summary=summary, refresh=True)
        if self._bar.disable and time.monotonic() - self._logged >= _LOG_INTERVAL_S:
            self._logged = time.monotonic()
            self._bar.console.print(f"{self._done / self._total:4.0%} {summary}")

    def _summary(self) -> str:
        pace = (time.monotonic() - self._started + _PRIOR_S) / (self._done + _PRIOR_S)
        left = format_duration(max(self._with_report - self._done, 0) * pace)
        return f"{self._finished}/{len(self._left)} cells, {left} left"


@contextmanager
def show_progress(console: Console, seconds: Mapping[str, float]) -> Iterator[Meter]:
    doing = Column(width=30, no_wrap=True, overflow="ellipsis")
    # Without a refresh thread, drawing takes no CPU from a batch.
    bar = Progress(
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TextColumn("{task.fields[summary]}", markup=False),
        TextColumn("{task.description}", markup=False, table_column=doing),
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_interactive,
    )
    with bar if console.is_interactive else nullcontext():
        yield Meter(bar, seconds)
