"""`crosstls connect`."""

import platform
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from crosstls.cli._options import (
    library_option,
    out_option,
    provider_option,
    sampling_options,
    stack_of,
)
from crosstls.plan.bundle import read_bundle
from crosstls.plan.sampling import Sampling, Stack
from crosstls.results.cell import DEFAULT_STACK
from crosstls.run.remote.client import measure_site

EXAMPLES = """\b
Examples:
  crosstls connect bundle.json --site Frankfurt --out frankfurt
  crosstls connect bundle.json --site California --seconds 10 --out california
  crosstls report frankfurt california --out sites
"""


@click.command("connect", epilog=EXAMPLES)
@click.argument("bundle", type=click.Path(path_type=Path))
@click.option("--site", metavar="NAME", help="How figures name this place. Default: the host name.")
@click.option("--address", metavar="HOST", help="Reach the server here, not where the bundle says.")
@sampling_options
@provider_option
@library_option
@out_option
def command(
    bundle: Path,
    site: str | None,
    address: str | None,
    provider: tuple[str, ...],
    library: dict[str, Path],
    out: Path | None,
    **sampling: Any,
) -> None:
    """Measure handshakes with a `crosstls serve` elsewhere, and write a report.

    BUNDLE is the file that the server wrote. After an interruption, the same command resumes.
    """
    served = read_bundle(bundle)
    changes = {
        "address": (address or served.address).strip("[] "),
        "sampling": _changed(served.sampling, sampling),
    }
    stack = Stack(providers=stack_of(provider)[DEFAULT_STACK]) if provider else Stack()
    name = " ".join((site or "").split()) or platform.node()
    raise SystemExit(measure_site(served.model_copy(update=changes), name, stack, out, library))


def _changed(sampling: Sampling, options: dict[str, Any]) -> Sampling:
    given = {key: value for key, value in options.items() if value is not None}
    try:
        return Sampling.model_validate(sampling.model_dump() | given)
    except ValidationError as error:
        first = error.errors()[0]
        option = f"--{first['loc'][0]}".replace("_", "-")
        message = first["msg"].removeprefix("Value error, ")
        raise click.BadParameter(message, param_hint=option) from None
