"""`crosstls predict`."""

from pathlib import Path
from typing import Any

import click
from rich.console import Console

from crosstls.cli._options import chosen_plan, out_option, plan_options, with_options
from crosstls.plan import Plan, load_plan, override
from crosstls.predict import accuracy, files
from crosstls.predict.forecast import forecast
from crosstls.predict.mix import Mix, read_mix, require_one_link_each
from crosstls.predict.present import with_present
from crosstls.predict.ranking import rankings
from crosstls.predict.terminal import print_forecast
from crosstls.report.terminal import say
from crosstls.run.conduct import FAILED_STATUS, RESULTS_FOLDER
from crosstls.schedule import prepare

EXAMPLES = """\b
Examples:
  crosstls predict --certificates chain.pem --response 50kB --links '60% mobile, 40% city'
  crosstls predict --algs 'cross*,mldsa44' --baseline ecdsa --transport tcp,quic --delays 25
  crosstls predict accuracy --against results/measured

The exit status is 1 if a cell failed or none was predicted, and 2 if the plan is at fault.
"""


@click.command("predict", epilog=EXAMPLES)
@plan_options
@out_option
@click.option(
    "--against",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="A run of the same plan. Show how far the predictions are from its medians.",
)
@click.option("--testbed", hidden=True, expose_value=False)  # A line of `run` works unchanged.
def command(out: Path | None, against: Path | None, **plan_values: Any) -> None:
    """Predict times from a model, and rank the algorithms.

    It takes the PLAN and the options of `run`, and needs no testbed. --links may give each link
    its share of the clients. The ranking is against --baseline, or else against the algorithms of
    the chain that --certificates names. The options for sampling have no effect.
    """
    plan, mix = _plan_and_mix(plan_values)
    if out:
        files.require_free(out)
    measured = accuracy.measured_rows(against) if against else []
    result = forecast(prepare(with_present(plan)), lambda text: click.echo(text, err=True))
    pairs = accuracy.pair_up(result, measured, against) if against else []
    ranked = list(rankings(result, mix))
    folder = out or RESULTS_FOLDER / f"prediction-{result.run.started:%Y%m%d-%H%M%S}"
    paths = files.write(folder, result, ranked, mix)
    console = Console()
    print_forecast(console, result, [] if against else ranked)
    if pairs:
        paths |= accuracy.write(folder, pairs)
        for line in accuracy.verdict(pairs):
            say(console, line)
        for line in accuracy.other_code(result, pairs):
            say(console, line, "yellow")
    for what, path in paths.items():
        say(console, f"  {what:<16} {path}")
    statuses = {each.status for each in result.predictions}
    if "failed" in statuses or "predicted" not in statuses:
        raise SystemExit(FAILED_STATUS)


def _plan_and_mix(values: dict[str, Any]) -> tuple[Plan, Mix | None]:
    if "%" not in (values["links"] or ""):
        return chosen_plan(values), None
    plan = load_plan(values["plan"])
    links, mix = read_mix(values["links"], [link for each in plan.sweeps for link in each.links])
    plan = with_options(override(plan, "links", links, "--links"), values | {"links": None})
    require_one_link_each(plan, mix)
    return plan, mix
