"""`crosstls check`."""

from pathlib import Path

import click

from crosstls.check.budgets import check
from crosstls.cli._typed import HomePath
from crosstls.report.terminal import say

EXAMPLES = """\b
Examples:
  crosstls check run --fail-if 'median_ms > 300'
  crosstls check run --fail-if 'delay_ms == 20 and round_trips > 2.5'
  crosstls check run --fail-if 'algorithm == ML-DSA-44 and bytes_received > 14kB'
"""


@click.command("check", epilog=EXAMPLES)
@click.argument("folder", metavar="DIR", type=HomePath())
@click.option(
    "--fail-if",
    "conditions",
    metavar="CONDITION",
    multiple=True,
    help="Columns of results.csv, compared by < <= > >= == or !=, and joined by and, or, not "
    "and brackets. May be repeated.",
)
def command(folder: Path, conditions: tuple[str, ...]) -> None:
    """Hold every cell of a run to budgets.

    The exit status is 1 if a cell meets a condition, lacks a value that the condition needs,
    failed, or is missing.
    """
    outcome = check(folder, conditions)
    for fault in outcome.faults:
        say(fault, "red")
    for note in outcome.notes:
        say(note, "yellow")
    verdict = "fails" if outcome.faults else "passes"
    cells = f"{outcome.cells:,} cell{'s' * (outcome.cells > 1)}"
    say(f"The check of {cells} {verdict}.", "bold")
    if outcome.faults:
        raise SystemExit(1)
