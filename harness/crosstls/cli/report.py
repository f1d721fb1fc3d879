"""`crosstls report`."""

import re
from pathlib import Path

import click

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import split_commas
from crosstls.cli._typed import HomePath, folder_option, list_option
from crosstls.report.layout import chain_name
from crosstls.report.terminal import print_summary
from crosstls.report.writer import write_report

EXAMPLES = """\b
Examples:
  crosstls report results/reference
  crosstls report results/reference --baseline ed25519 --out by-ed25519
  crosstls report mine --columns algorithm,median_ms,p95_ms --rename mldsa44=Dilithium --out paper
  crosstls report paris frankfurt california --out sites
"""


@click.command("report", epilog=EXAMPLES)
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=HomePath())
@folder_option("--out", help="Where the outputs go. Default: the run's own folder.")
@click.option("--baseline", metavar="ALG", help="Divide every bar by this algorithm's rate.")
@list_option(
    "--columns",
    metavar="A,B=HEADING",
    help="The table's columns, by their names in results.csv or their headings.",
)
@click.option(
    "--rename",
    metavar="OLD=NEW",
    multiple=True,
    help="Another name for an algorithm, a chain or a row. May be repeated.",
)
def command(
    folders: tuple[Path, ...],
    out: Path | None,
    baseline: str | None,
    columns: str | None,
    rename: tuple[str, ...],
) -> None:
    """Rebuild the findings, tables, figures and page of a run from its samples.

    Several runs, such as those of clients at different sites, are shown together. Their samples
    are never pooled. The exit status is 1 if no cell was measured.
    """
    if len(folders) > 1 and out is None:
        raise CrosstlsError("several runs need a folder for their joint report: add --out DIR")
    wanted, names = _columns(columns), _names(rename)
    baseline = None if baseline is None else chain_name(baseline)
    if baseline == "":
        raise click.BadParameter("needs an algorithm", param_hint="--baseline")
    summary = write_report(*folders, out=out, baseline=baseline, columns=wanted, names=names)
    print_summary(summary)
    if not summary.study.measured:
        raise SystemExit(1)


def _columns(typed: str | None) -> list[tuple[str, str]]:
    parts = [each.partition("=") for each in split_commas(typed or "")]
    if typed is not None and not parts:
        raise click.BadParameter("needs at least one column", param_hint="--columns")
    return [(name.strip(), heading.strip()) for name, _, heading in parts]


def _names(typed: tuple[str, ...]) -> dict[str, str]:
    names: dict[str, str] = {}
    for each in typed:
        old, _, new = (part.strip() for part in each.partition("="))
        if not (old and new) or old in names or re.search(r"[,;]\s*[^\s,;=]+=", new):
            message = f"write {each!r} as OLD=NEW, with one --rename for each name"
            raise click.BadParameter(message, param_hint="--rename")
        names[old] = new
    return names
