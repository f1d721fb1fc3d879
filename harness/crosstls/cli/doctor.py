"""`crosstls doctor`."""

import click

from crosstls.run.doctor import examine

EXAMPLES = """\b
Examples:
  crosstls doctor
  CROSSTLS_EMULATOR=delayline crosstls doctor
"""


@click.command("doctor", epilog=EXAMPLES)
def command() -> None:
    """Check that this host can measure, and measure well.

    The exit status is 1 if something keeps `crosstls run` from working, or if your OpenSSL
    configuration is meant to load the provider and does not.
    """
    healthy = True
    for finding in examine():
        click.echo(f"{finding.verdict:5} {finding.topic:12} {finding.text}")
        healthy &= finding.verdict != "FAIL"
    raise SystemExit(0 if healthy else 1)
