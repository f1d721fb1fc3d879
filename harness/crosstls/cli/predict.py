"""`crosstls predict`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from crosstls.base.quantities import reader
from crosstls.cli._options import as_typed, out_option, plan_options, with_options
from crosstls.cli._typed import folder_option
from crosstls.measure.endpoints.obstacles import of_endpoints
from crosstls.plan import Plan, load_plan
from crosstls.plan.loader import with_chain
from crosstls.predict import accuracy, files, like
from crosstls.predict import folder as folders
from crosstls.predict.advice import Advice, advise
from crosstls.predict.forecast import forecast
from crosstls.predict.memo.content import Memo
from crosstls.predict.pages import Band
from crosstls.predict.present import with_present
from crosstls.predict.ranking import rankings
from crosstls.predict.remedies import Remedies, remedies_for
from crosstls.predict.terminal import print_advice, print_notes
from crosstls.report.terminal import say
from crosstls.run.conduct import FAILED_STATUS, dated_folder
from crosstls.run.remote.survey import Survey
from crosstls.schedule import prepare

EXAMPLES = """\b
Examples:
  crosstls predict --like www.example.org:443 --load 5000 --out memo
  crosstls predict --certificates chain.pem --response 50kB --links '60% mobile, 40% city'
  crosstls predict --response '80% 20kB, 20% 500kB' --resumption 40%
  crosstls predict --algs 'cross*,mldsa44' --baseline ecdsa --transport tcp,quic --delays 25
  crosstls predict accuracy --against results/measured

The exit status is 1 if a cell failed or nothing could be ranked, and 2 if the plan is at fault.
"""
_DEFAULT_PLAN = "web"
_STOCK = {"accelerate": "none"}
_MOST_ROWS = 200
_MOST_LOAD = 1e9
_HANDSHAKES_FOR_A_TAIL = "60"
_per_second = reader({"/s": 1, "k": 1e3, "k/s": 1e3}, "5000")


def _load(_: click.Context, __: click.Parameter, typed: str | None) -> float | None:
    if typed is None:
        return None
    if re.search(r"\d,\d|[1-9]\d*\.\d{3}(?!\d)", typed):
        raise click.BadParameter("write one number, and thousands without a separator")
    try:
        load = _per_second(typed)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if not 0 < load <= _MOST_LOAD:
        raise click.BadParameter(f"must be above 0, and at most {_MOST_LOAD:,.0f}")
    return load


@click.command("predict", epilog=EXAMPLES)
@click.option(
    "--like",
    "source",
    metavar="HOST:PORT|DIR",
    help="Take the chain, group and page from this server, or from a folder of `connect`.",
)
@click.option(
    "--ca", metavar="FILE", help="With --like: the roots to trust. Default: the system's."
)
@click.option("--name", metavar="HOST", help="With --like: the name to ask for and verify.")
@click.option("--path", metavar="/PAGE", help="With --like: the page to fetch. Default: /.")
@click.option(
    "--load", metavar="N", callback=_load, help="Full handshakes a second, to count server cores."
)
@plan_options
@out_option
@folder_option(
    "--against",
    metavar="DIR",
    help="A run of the same plan. Show how far the predictions are from its medians.",
)
@click.option("--testbed", hidden=True, expose_value=False)  # A line of `run` works unchanged.
def command(
    source: str | None, load: float | None, out: Path | None, against: Path | None, **values: Any
) -> None:
    """Predict what a change of signature costs, and write a memo.

    It takes the PLAN and the options of `run`, and needs no testbed. The default plan is `web`.
    The ranking is against the server of --like, the chain that --certificates names, or
    --baseline. The options for sampling have no effect.
    """
    folder = out or dated_folder("prediction")
    folders.require_free(folder, with_chain=source is not None)
    values["plan"] = values["plan"] or _DEFAULT_PLAN
    survey = _survey(source, values)
    plan, values, seen = _plan(values, survey, folder / folders.CHAIN_FILE)
    # An operator's server runs OpenSSL's own code. A run to compare with ran a run's default.
    if plan.accelerate is None and not against:
        plan, values = plan.model_copy(update=_STOCK), values | _STOCK
    plan, present = with_present(plan, seen)
    measured = accuracy.measured_rows(against) if against else []
    schedule = prepare(plan, "model")
    result = forecast(schedule, lambda text: click.echo(text, err=True))
    pairs = accuracy.pair_up(result, measured, against) if against else []

    ranked, band = list(rankings(result, plan.shares, present)), Band()
    fits = sum(len(each.candidates) for each in ranked) <= _MOST_ROWS
    advice = [] if against else [advise(each, band) for each in (ranked if fits else ranked[:1])]
    notes = list(like.notes_on(survey)) if survey else []
    memo = None
    if advice:
        subject, own = advice[0].subject, advice[0].ranking.present
        remedies = remedies_for(subject, own, schedule.units[0], band)
        notes += _caveats(plan, advice[0], len(ranked))
        measuring = _measuring_command(values, advice[0], remedies)
        site = survey.name if survey else None
        memo = Memo(result.run, advice[0], remedies, load, site, notes, measuring)

    more = accuracy.render(pairs) if pairs else {}
    if survey and like.has_chain(survey):
        more[folders.CHAIN_FILE] = survey.pem.encode()
    paths = files.write(
        folder, result, ranked, advice, memo=memo, shares=plan.shares, load=load, more=more
    )
    for index, each in enumerate(advice if fits else ()):
        print_advice(each, load, None if index else memo)
    if advice and not fits:
        say("The rankings are too long for a terminal: see the files below.")
    for note in notes:
        say(note, "yellow")
    print_notes(result, advice)
    if pairs:
        for line in accuracy.verdict(pairs):
            say(line)
        for line in accuracy.other_code(result, pairs):
            say(line, "yellow")
    if not (ranked or pairs):
        say("No candidate has a prediction for all of its visits, so none is ranked.", "red")
    for what, path in paths.items():
        say(f"  {what:<16} {path}")
    if not (ranked or pairs) or any(each.status == "failed" for each in result.predictions):
        raise SystemExit(FAILED_STATUS)


def _survey(source: str | None, values: dict[str, Any]) -> Survey | None:
    asked = {key: values.pop(key) for key in ("ca", "name", "path")}
    if source is None:
        for key in (key for key, value in asked.items() if value is not None):
            raise click.UsageError(f"--{key} goes with --like HOST:PORT")
        return None
    if values["certificates"] is not None:
        raise click.UsageError("--like and --certificates both give the chain; leave one out")
    with_options(load_plan(values["plan"]), values)  # A mistyped option costs the server nothing.
    return like.survey_of(source, **asked, needs_page=values["response"] is None)


def _plan(
    typed: Mapping[str, Any], survey: Survey | None, chain_file: Path
) -> tuple[Plan, dict[str, Any], dict[str, object]]:
    """The plan, the options that give it, and the server's own choices. What is typed wins."""
    plan = load_plan(typed["plan"])
    if survey is None:
        return with_options(plan, typed), dict(typed), {}
    found = like.options_from(survey, chain_file)
    if "quic" in (typed["transport"] or "").lower():
        found.pop("server", None)  # Only our own server's QUIC is modelled.
    values = {**typed, **{key: value for key, value in found.items() if typed[key] is None}}
    seen = like.choices_of(survey)
    if not like.has_chain(survey):
        return with_options(plan, values), values, seen
    plan = with_options(plan, values | {"certificates": None})
    return with_chain(plan, str(chain_file), survey.pem, "--like"), values, seen


def _caveats(plan: Plan, advice: Advice, settings: int) -> list[str]:
    notes = []
    is_given = "baseline" in plan.options or plan.chain_files or plan.origin != _DEFAULT_PLAN
    if advice.ranking.present and not is_given:
        notes.append(
            f"The present chain is taken to be {advice.ranking.present.label}. "
            "--like or --certificates gives your own."
        )
    if "links" not in plan.options and plan.origin == _DEFAULT_PLAN:
        notes.append("The mix of links is an example. --links gives your users' own.")
    if settings > 1:
        notes.append(
            f"The memo and the remedies are for the first of {settings:,} settings. "
            "ranking.csv ranks them all."
        )
    return notes


def _measuring_command(
    values: Mapping[str, Any], advice: Advice, remedies: Remedies
) -> Sequence[str]:
    """The same options, narrowed to the chains that the memo compares."""
    subject, present = advice.subject.cell, advice.ranking.present
    cells = [present.cell, subject] if present else [subject]
    narrowed = {"algorithms": ",".join(dict.fromkeys(cell.algorithm for cell in cells))}
    narrowed |= {"baseline": present.cell.algorithm} if present else {}
    unless_typed = {"min_handshakes": _HANDSHAKES_FOR_A_TAIL}
    if remedies.best:
        unless_typed["initial_window"] = (
            f"{subject.link.initial_window},{remedies.best.remedy.window}"
        )
    options = {**values, **narrowed}
    options |= {key: value for key, value in unless_typed.items() if values.get(key) is None}
    if subject.server == "nginx" and next(of_endpoints(subject, "auto"), None):
        options["server"] = None
    return ["crosstls", "run", values["plan"], *as_typed(options)]
