"""`crosstls compare`."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from crosstls.base.errors import CrosstlsError
from crosstls.base.quantities import reader
from crosstls.base.spelling import split_commas
from crosstls.cli._typed import HomePath, folder_option, list_option
from crosstls.compare.comparison import Question, compare
from crosstls.compare.output import print_comparison, write_comparison
from crosstls.plan.names.stateful import without_separators
from crosstls.report.terminal import say

EXAMPLES = """\b
Examples:
  crosstls compare before after --absolute
  crosstls compare results/reference tls-loopback-i3.csv --mtu 65535 --out against-i3
  crosstls compare results/reference tls-aws.csv --pair 75ms=California --tolerance 15
"""
SIDE = HomePath(exists=True)


def _positive(units: Mapping[str, float], example: str, scale: float) -> Callable[[str], float]:
    def convert(typed: str) -> float:
        if not 0 < (value := reader(units, example)(typed)) < math.inf:
            raise ValueError(f"{typed!r} is not a positive number")
        return value * scale

    return convert


@click.command("compare", epilog=EXAMPLES)
@click.argument("first", metavar="A", type=SIDE)
@click.argument("second", metavar="B", type=SIDE)
@click.option("--baseline", metavar="ALG", help="Divide each side by its ALG. Default: Ed25519.")
@click.option("--absolute", is_flag=True, help="Compare the rates themselves.")
@click.option(
    "--relative", is_flag=True, help="Compare only the divided rates, even on one machine."
)
@click.option(
    "--pair",
    "pairs",
    metavar="A[=B]",
    multiple=True,
    help="Compare just these delays or sites, as in 120ms or 75ms=California. May be repeated.",
)
@click.option("--mtu", type=int, help="Use only a run's links of this MTU.")
@list_option("--algs", metavar="A,B", help="Only these algorithms; globs work.")
@click.option(
    "--category",
    "categories",
    type=click.IntRange(0, 5),
    multiple=True,
    help="Only this NIST category; 0 is classical. May be repeated.",
)
@click.option(
    "--max-flight",
    "most_bytes",
    metavar="KB",
    type=_positive({"kb": 1}, "90kB", 1000),
    help="Only algorithms whose server sends less than this.",
)
@click.option(
    "--tolerance",
    metavar="PERCENT",
    type=_positive({"%": 1}, "10%", 0.01),
    help="Exit with status 1 if a difference is larger, or if something cannot be compared.",
)
@folder_option("--out", help="Also write comparison.csv and a figure into this folder.")
def command(first: Path, second: Path, algs: str | None, out: Path | None, **choices: Any) -> None:
    """Set the handshake rates of A beside those of B.

    Each is the folder of a run, or a CSV file in the format of the paper's authors
    (cat,sig,0ms,2ms,20ms,120ms, with handshakes in 10 seconds).
    """
    question = Question(algorithms=split_commas(without_separators(algs or "")), **choices)
    if algs is not None and not question.algorithms:
        raise click.BadParameter("needs at least one value", param_hint="--algs")
    if question.absolute and (question.baseline or question.relative):
        other = "--baseline" if question.baseline else "--relative"
        raise CrosstlsError(f"--absolute uses no baseline; give only one of it and {other}")
    comparison = compare(first, second, question)
    print_comparison(comparison)
    if out:
        write_comparison(comparison, out)
        say(f"comparison.csv and its figure are in {out}")
    if comparison.fails:
        raise SystemExit(1)
