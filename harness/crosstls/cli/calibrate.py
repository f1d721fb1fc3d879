"""`crosstls calibrate`."""

from pathlib import Path

import click

from crosstls.base.errors import CrosstlsError
from crosstls.cli._typed import HomePath
from crosstls.report.calibration import FEWEST_REPEATS, calibrations
from crosstls.report.rows import load_study

EXAMPLES = """\b
Examples:
  crosstls run calibration --out calibration
  crosstls calibrate calibration
"""


@click.command("calibrate", epilog=EXAMPLES)
@click.argument("folder", metavar="DIR", type=HomePath())
def command(folder: Path) -> None:
    """Show how often the intervals of equal cells cover their pooled rate.

    DIR is a run that names one algorithm many times, as the plan `calibration` does.
    """
    found = list(calibrations(load_study([folder]).measured))
    if not found:
        raise CrosstlsError(
            f"{folder} has no cell that was measured {FEWEST_REPEATS} times or more; "
            "run the plan `calibration`"
        )
    for each in found:
        bias = "" if each.bias is None else f", with a bias of {each.bias:+.1%}"
        click.echo(
            f"{each.cell.algorithm} at {each.cell.setting}: {each.covering} of {each.repeats} "
            f"intervals cover {each.pooled_rate:,.2f}/s; "
            f"{each.unflagged} cells are unflagged{bias}."
        )
