"""`crosstls check`."""

from pathlib import Path

import click

from crosstls.check.budgets import check
from crosstls.cli._typed import HomePath
from crosstls.report.rows import load_study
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
    study = load_study([folder])
    faults, notes = check(study, conditions)
    for fault in faults:
        say(fault, "red")
    for note in notes:
        say(note, "yellow")
    verdict = "fails" if faults else "passes"
    cells = f"{len(study.rows):,} cell{'s' * (len(study.rows) > 1)}"
    say(f"The check of {cells} {verdict}.", "bold")
    if faults:
        raise SystemExit(1)
