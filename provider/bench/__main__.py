"""`python provider/bench` runs the parts of `crosstls bench` that measure handshakes."""

import sys

import click

from crosstls.base.errors import CrosstlsError
from crosstls.cli import bench


@click.command(help=__doc__, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--only", type=click.Choice(["engines", "classical", "nginx"]), help="One part.")
@click.option("--turns", type=click.IntRange(1), default=30, help="Batches per side and start.")
@click.option("--handshakes", type=click.IntRange(1), default=20000, help="Against nginx.")
def main(only: str | None, turns: int, handshakes: int) -> None:
    for part, flag in (
        ("engines", f"--turns={turns}"),
        ("classical", f"--turns={turns}"),
        ("nginx", f"--handshakes={handshakes}"),
    ):
        if only in (None, part):
            try:
                bench.command([part, flag], standalone_mode=False)
            except CrosstlsError as error:
                sys.exit(f"provider/bench: {error}")
            print()


if __name__ == "__main__":
    main(prog_name="provider/bench")
