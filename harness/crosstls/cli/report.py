"""`crosstls report`."""

from pathlib import Path

import click

from crosstls.base.errors import CrosstlsError
from crosstls.plan.names.known import canonical_name
from crosstls.plan.names.stateful import without_separators
from crosstls.report import print_summary, write_report

EXAMPLES = """\b
Examples:
  crosstls report results/reference
  crosstls report results/reference --baseline ed25519 --out by-ed25519
  crosstls report paris frankfurt california --out sites
"""


@click.command("report", epilog=EXAMPLES)
@click.argument(
    "folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the outputs go. Default: the run's own folder.",
)
@click.option("--baseline", metavar="ALG", help="Divide every bar by this algorithm's rate.")
def command(folders: tuple[Path, ...], out: Path | None, baseline: str | None) -> None:
    """Rebuild the findings, tables, figures and page of a run from its samples.

    Several runs, such as those of clients at different sites, are shown together. Their samples
    are never pooled.
    """
    if len(folders) > 1 and out is None:
        raise CrosstlsError("several runs need a folder for their joint report: add --out DIR")
    if baseline:
        baseline = "/".join(
            canonical_name(name) or name for name in without_separators(baseline).split("/")
        )
    print_summary(write_report(*folders, out=out, baseline=baseline))
