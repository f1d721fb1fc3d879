"""`crosstls serve`."""

import ipaddress
import shlex
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from crosstls.cli._options import chosen_plan, plan_options
from crosstls.cli._typed import HomePath
from crosstls.plan.bundle import Bundle, require_replaceable, write_bundle
from crosstls.results.link import LINK_AXES
from crosstls.run.remote.address import server_name
from crosstls.run.remote.server import Place, serving

EXAMPLES = """\b
Examples:
  crosstls serve --algs ed25519,mldsa44,CROSSrsdp128balanced
  crosstls serve paper --listen 0.0.0.0 --advertise paris.example.org --bundle paris.json
"""

_CHECK_INTERVAL_S = 2


def _ip_address(_: click.Context, __: click.Parameter, typed: str) -> str:
    try:
        return str(ipaddress.ip_address("127.0.0.1" if typed == "localhost" else typed.strip("[]")))
    except ValueError:
        raise click.BadParameter(
            f"{typed!r} is no IP address. Give one of this host's, or 0.0.0.0 or :: for all; "
            "the port goes in --port"
        ) from None


@click.command("serve", epilog=EXAMPLES)
@plan_options
@click.option(
    "--bundle",
    metavar="FILE",
    type=HomePath(dir_okay=False),
    default="bundle.json",
    show_default=True,
    help="Where to write the roots and ports, for the clients.",
)
@click.option(
    "--listen",
    metavar="IP",
    default=Place.listen,
    show_default=True,
    callback=_ip_address,
    help="The address to listen on. 0.0.0.0 or :: opens the servers to every network.",
)
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65_535),
    default=Place.first_port,
    show_default=True,
    help="The first of a row of ports, one for each server. 0 picks free ones.",
)
@click.option(
    "--advertise",
    metavar="HOST",
    help="The name or address that clients use. Default: --listen, or this host's name.",
)
def command(bundle: Path, listen: str, port: int, advertise: str | None, **values: Any) -> None:
    """Serve a plan's chains to `crosstls connect` on other hosts, until Ctrl-C.

    The network between them takes the place of the plan's links.
    """
    link_flags = {axis.key: axis.flag for axis in LINK_AXES.values()}
    for key, flag in {"links": "--links", **link_flags, "seed": "--seed"}.items():
        if values.get(key) is not None:
            raise click.UsageError(f"{flag} has no effect on a real network; leave it out")
    plan = chosen_plan(values)
    require_replaceable(bundle)
    advertise = None if advertise is None else server_name(advertise)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo("Issuing certificates.", err=True)
    with serving(plan, Place(listen, port, advertise)) as running, suppress(KeyboardInterrupt):
        write_bundle(bundle, running.bundle)
        _announce(running.bundle, bundle, listen)
        while True:
            time.sleep(_CHECK_INTERVAL_S)
            running.check()


def _announce(bundle: Bundle, path: Path, listen: str) -> None:
    rows = ((each.port, each.cell.algorithm, each.cell.group) for each in bundle.services)
    for port, algorithm, group in dict.fromkeys(rows):
        click.echo(f"port {port}  {algorithm}  {group}")
    for omission in bundle.omissions:
        click.echo(f"skipped  {omission.cell.algorithm}: {omission.reason}")
    if ipaddress.ip_address(listen).is_loopback:
        click.echo("Only this host can connect; --listen lets others in.")
    click.echo(f"Serving on {listen} until Ctrl-C. Copy {path} to each client, and run there:")
    click.echo(f"  crosstls connect {shlex.quote(path.name)} --site NAME")
