"""`crosstls connect`."""

import math
import platform
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from crosstls.base.errors import CrosstlsError
from crosstls.cli._options import (
    library_option,
    out_option,
    provider_option,
    sampling_options,
    stack_of,
)
from crosstls.cli._typed import list_option
from crosstls.plan.bundle import read_bundle
from crosstls.plan.sampling import Sampling, Stack
from crosstls.results.cell import DEFAULT_STACK
from crosstls.run.remote.address import names_a_server, server_name
from crosstls.run.remote.client import measure_site
from crosstls.run.remote.foreign import DEFAULT_HANDSHAKES, measure_foreign
from crosstls.run.remote.visitor import POLITE_RATE, Visit, visit_to

EXAMPLES = """\b
Examples:
  crosstls connect www.example.org:443 --path / --out mine
  crosstls connect 192.0.2.7:8443 --name test.example --ca root.pem
  crosstls connect bundle.json --site Frankfurt --out frankfurt
  crosstls connect bundle.json --site California --seconds 10 --out california
  crosstls report frankfurt california --out sites
"""

_FOR_A_SERVER = ("ca", "name", "path", "groups", "signatures", "rate")
_NO_TIME_S = 1e-9


@click.command("connect", epilog=EXAMPLES)
@click.argument("bundle", metavar="HOST:PORT|BUNDLE", type=click.Path(path_type=str))
@click.option("--ca", metavar="PATH", help="The certificates to trust. Default: the system's.")
@click.option("--name", "--server-name", metavar="HOST", help="The name to ask for and verify.")
@click.option("--path", metavar="/PAGE", help="Fetch this page, and time its last byte.")
@list_option("--groups", metavar="A,B", help="The key-exchange groups to offer.")
@list_option("--signatures", metavar="A,B", help="The TLS signature schemes to offer.")
@click.option(
    "--rate",
    metavar="N",
    type=click.FloatRange(0.01, 100),
    help=f"The most handshakes in a second. Default: {POLITE_RATE:g}.",
)
@click.option("--site", metavar="NAME", help="How figures name this place. Default: the host name.")
@click.option("--address", metavar="HOST", help="Reach the server here, not where the bundle says.")
@sampling_options
@provider_option
@library_option
@out_option
def command(
    bundle: str,
    site: str | None,
    address: str | None,
    provider: tuple[str, ...],
    library: dict[str, Path],
    out: Path | None,
    **options: Any,
) -> None:
    """Measure handshakes with a server elsewhere, and write a report.

    HOST:PORT is any TLS 1.3 server that you may measure. BUNDLE is the file that a `crosstls serve`
    wrote. After an interruption, the same command resumes.
    """
    asked = {key: options.pop(key) for key in _FOR_A_SERVER}
    stack = Stack(providers=stack_of(provider)[DEFAULT_STACK]) if provider else Stack()
    name = " ".join((site or "").split()) or platform.node()
    if names_a_server(bundle):
        unfit = {"address": address, "library": library or None}
        _refuse(unfit | {key: options[key] for key in ("precision", "budget")}, "a bundle")
        visit = _visit(bundle, asked)
        raise SystemExit(measure_foreign(visit, _paced(options, visit.rate), name, stack, out))
    if not Path(bundle).exists() and re.fullmatch(r"[\w.-]+", bundle) and ".json" not in bundle:
        raise CrosstlsError(f"there is no file {bundle}; for a server, write {bundle}:443")
    _refuse(asked, f"a server written HOST:PORT, which {bundle} is not")
    served = read_bundle(Path(bundle))
    changes = {
        "address": served.address.strip("[] ") if address is None else server_name(address),
        "sampling": _changed(served.sampling, options),
    }
    raise SystemExit(measure_site(served.model_copy(update=changes), name, stack, out, library))


def _refuse(options: dict[str, Any], use: str) -> None:
    for key, value in options.items():
        if value is not None:
            raise click.UsageError(f"--{key} is for {use}")


def _visit(typed: str, asked: dict[str, Any]) -> Visit:
    if math.isnan(rate := asked["rate"] or POLITE_RATE):
        raise click.BadParameter("is not a number", param_hint="--rate")
    return replace(
        visit_to(typed, asked["ca"], asked["name"], asked["path"]),
        groups=_offer(asked["groups"], "--groups"),
        signatures=_offer(asked["signatures"], "--signatures"),
        rate=rate,
    )


def _offer(typed: str | None, option: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(re.findall(r"[^\s,:]+", typed or "")))
    if typed is not None and not names:
        raise click.BadParameter("needs at least one value", param_hint=option)
    return names


def _paced(options: dict[str, Any], rate: float) -> Sampling:
    """At a fixed pace a time is a number of handshakes, so the number alone is kept."""
    timed = options["seconds"] is not None
    wanted = _changed(Sampling(min_handshakes=2 if timed else DEFAULT_HANDSHAKES), options)
    count = max(wanted.min_handshakes, math.ceil(wanted.seconds * rate) * timed)
    # The first look at the server is the warm-up.
    changes = {"min_handshakes": count, "batches": min(wanted.batches, count), "warmup": 0}
    return wanted.model_copy(update=changes | {"seconds": _NO_TIME_S})


def _changed(sampling: Sampling, options: dict[str, Any]) -> Sampling:
    given = {key: value for key, value in options.items() if value is not None}
    try:
        return Sampling.model_validate(sampling.model_dump() | given)
    except ValidationError as error:
        first = error.errors()[0]
        option = f"--{first['loc'][0]}".replace("_", "-")
        message = first["msg"].removeprefix("Value error, ")
        raise click.BadParameter(message, param_hint=option) from None
