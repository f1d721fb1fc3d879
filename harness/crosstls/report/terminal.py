"""Print a report's table, and where its files are."""

import re
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from crosstls.report import axes, table
from crosstls.report.doubts import NOISY_MARGIN
from crosstls.report.rows import Row
from crosstls.report.table import Column
from crosstls.report.writer import Report

_MOST_ROWS = 400
_MOST_NAMES = 12
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def print_summary(report: Report, console: Console | None = None) -> None:
    console = console or Console()
    measured = report.study.measured
    if len(measured) > _MOST_ROWS:
        say(console, f"{len(measured):,} rows are too many for a terminal: see the files below.")
    elif measured:
        say(console, axes.setting(measured), "dim")
        print_columns(console, [each for each in table.columns(measured) if each.essential])
    _print_problems(console, report.study.rows)
    if any(row.stats.noise for row in measured):
        say(
            console,
            f"noisy: the 95% interval of the rate is over {NOISY_MARGIN:.0%}, or there was only "
            "one batch. Use an idle machine, or more --seconds.",
            "yellow",
        )
    for note in report.notes:
        say(console, note, "yellow")
    say(console, table.tally(report.study.rows) + ".", "bold")
    for what, path in report.paths.items():
        say(console, f"  {what:<12} {path}")


def print_columns(console: Console, columns: Sequence[Column]) -> None:
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column in columns:
        lines = column.title.split(" ", 1) if column.numeric else [column.title]
        title = Text("\n").join(map(plain, lines))
        grid.add_column(title, justify="right" if column.numeric else "left", no_wrap=True)
    for entries in zip(*(column.entries for column in columns), strict=True):
        grid.add_row(*(plain(entry.text) for entry in entries))
    # A narrow terminal folds a long line, which is better than cutting digits off.
    grid.width = console.measure(grid, options=console.options.update_width(10_000)).maximum
    console.print(grid, crop=False)
    console.print()


def say(console: Console, text: str, look: str = "") -> None:
    console.print(plain(text, look), soft_wrap=True)


def plain(text: str, look: str = "") -> Text:
    """Text that neither rich nor the terminal interprets."""
    return Text(_CONTROL_CHARACTERS.sub(" ", text), style=look)


def _print_problems(console: Console, rows: Sequence[Row]) -> None:
    for problem in table.problems(rows):
        names = "; ".join(problem.cells[:_MOST_NAMES])
        if len(problem.cells) > _MOST_NAMES:
            names += f" and {len(problem.cells) - _MOST_NAMES} more"
        look = "red" if problem.status == "failed" else "dim"
        say(console, f"{problem.status}: {names}: {problem.reason}", look)
