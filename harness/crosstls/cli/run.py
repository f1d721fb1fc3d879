"""`crosstls run`."""

from pathlib import Path
from typing import Any

import click

from crosstls.cli._options import chosen_plan, out_option, plan_options
from crosstls.measure import measure_here
from crosstls.results.store import default_folder
from crosstls.run.cluster import run_on_cluster
from crosstls.run.conduct import RESULTS_FOLDER, conduct
from crosstls.run.progress import format_duration
from crosstls.schedule import Schedule, build_for, prepare
from crosstls.schedule.estimate import total_seconds
from crosstls.system import testbed as testbeds

EXAMPLES = """\b
Examples:
  crosstls run --algs ed25519,mldsa44,'CROSSrsdp128*' --delays 0,50
  crosstls run --algs falcon512/falcon512/mldsa44 --links lossy-mobile
  crosstls run web --response 50kB --links '60% mobile, 40% city'
  crosstls run paper --probe s_time --seconds 10 --batches 1
  crosstls run my-plan.toml --dry-run

The exit status is 1 if a cell failed, and 2 if the run could not start or go on.
"""


@click.command("run", epilog=EXAMPLES)
@plan_options
@out_option
@click.option(
    "--testbed",
    type=click.Choice(["auto", *testbeds.TESTBEDS]),
    default="auto",
    help="Where client and server run. auto takes namespaces, and Docker where they are forbidden.",
)
@click.option(
    "--cluster",
    metavar="ADDRESS",
    help="A Dask scheduler's address or scheduler file. Its workers do the measuring.",
)
@click.option("--dry-run", is_flag=True, help="List the cells and the time needed, and stop.")
def command(
    out: Path | None, testbed: str, cluster: str | None, dry_run: bool, **plan_values: Any
) -> None:
    """Measure handshakes, and write a report.

    PLAN is a TOML file or a built-in plan (see `crosstls plans`). The options replace what it says.
    After an interruption, the same command resumes.
    """
    plan = chosen_plan(plan_values)
    if dry_run:
        _list_cells(prepare(plan, testbed))
        return
    if cluster is not None:
        status = run_on_cluster(plan, testbed, cluster, out)
    else:
        build_for(plan)  # Before a Docker image is made of the build.
        schedule = prepare(plan, testbeds.select(testbed).name)
        list(plan.shares.populations(schedule.run.cells))  # A faulty mix is refused before the run.
        out = out or default_folder(RESULTS_FOLDER, schedule.run)
        status = conduct(schedule, out, measure_here)
    if plan.shares and out:
        # Late, because it loads the plotting libraries, and a dry run has no need of them.
        from crosstls.predict.measured import print_populations

        print_populations(out, plan.shares)
    raise SystemExit(status)


def _list_cells(schedule: Schedule) -> None:
    reasons = {result.cell: result.reason for result in schedule.skipped}
    rows = [(cell, cell.algorithm, cell.setting) for cell in schedule.run.cells]
    widths = max(len(name) for _, name, _ in rows), max(len(text) for _, _, text in rows)
    for cell, algorithm, setting in rows:
        outcome = (
            f"skipped: {reasons[cell]}" if cell in reasons else f"{schedule.seconds[cell.id]:.1f} s"
        )
        click.echo(f"{algorithm:{widths[0]}}  {setting:{widths[1]}}  {outcome}")
    length = format_duration(total_seconds(schedule.seconds))
    click.echo(f"{len(schedule.seconds)} cells to measure, {len(reasons)} skipped: about {length}.")
