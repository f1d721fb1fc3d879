"""Print a report's table, and where its files are."""

import re
from collections.abc import Sequence

from rich import box, get_console
from rich.table import Table
from rich.text import Text

from crosstls.report import axes
from crosstls.report.rows import Row
from crosstls.report.summary import Summary
from crosstls.report.table import TERMINAL, Column, Problem
from crosstls.report.wording import one_line

_MOST_ROWS = 400
_MOST_NAMES = 12
_FOR_A_RUN = (
    "For more samples, raise --seconds, or give --precision to sample until the rate is that "
    "certain. Other load and a late emulator call for an idle machine."
)
_FOR_A_SERVER = "For more samples, raise --min-handshakes. Other load calls for an idle machine."
_NUMBER = re.compile(r"\d[\d.,]*")


def print_summary(summary: Summary) -> None:
    measured = summary.study.measured
    if len(measured) > _MOST_ROWS:
        say(f"{len(measured):,} rows are too many for a terminal: see the files below.")
    elif measured:
        say(summary.setting, "dim")
        print_columns(summary.columns_for(TERMINAL))
    if summary.code:
        say(summary.code, "dim")
    for line in summary.standings:
        say(line, "dim")
    for finding in summary.findings:
        say(finding)
    _print_problems(summary.problems)
    _print_noise(measured)
    for note in summary.notes:
        say(note, "yellow")
    say(summary.tally + ".", "bold")
    for what, path in summary.paths.items():
        say(f"  {what:<12} {path}")


def print_columns(columns: Sequence[Column]) -> None:
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column in columns:
        lines = column.title.split(" ", 1) if column.numeric else [column.title]
        title = Text("\n").join(map(plain, lines))
        grid.add_column(title, justify="right" if column.numeric else "left", no_wrap=True)
    for texts in zip(*(column.texts for column in columns), strict=True):
        grid.add_row(*map(plain, texts))
    console = get_console()
    # A narrow terminal folds a long line, which is better than cutting digits off.
    grid.width = console.measure(grid, options=console.options.update_width(10_000)).maximum
    console.print(grid, crop=False)
    console.print()


def say(text: str = "", look: str = "") -> None:
    get_console().print(plain(text, look), soft_wrap=True)


def plain(text: str, look: str = "") -> Text:
    """Text that neither rich nor the terminal interprets."""
    return Text(one_line(text), style=look)


def _print_noise(rows: Sequence[Row]) -> None:
    """One line for each kind of reason, with the first cell that has it."""
    subjects, conditions = axes.subjects(rows), axes.conditions(rows)
    kinds: dict[str, list[str]] = {}
    for row in rows:
        name = ", ".join(filter(None, (subjects.label(row), conditions.label(row))))
        for reason in filter(None, row.stats.noise.split("; ")):
            kinds.setdefault(_NUMBER.sub("", reason), []).append(f"{name}: {reason}")
    for first, *others in kinds.values():
        more = f" (and {len(others)} more like it)" if others else ""
        say(f"noisy: {first}{more}", "yellow")
    if kinds:
        say(_FOR_A_SERVER if all(row.foreign for row in rows) else _FOR_A_RUN, "yellow")


def _print_problems(problems: Sequence[Problem]) -> None:
    for problem in problems:
        names = "; ".join(problem.cells[:_MOST_NAMES])
        if len(problem.cells) > _MOST_NAMES:
            names += f" and {len(problem.cells) - _MOST_NAMES} more"
        look = "red" if problem.status == "failed" else "dim"
        say(f"{problem.status}: {names}: {problem.reason}", look)
