"""Measures the services of a bundle from this host, over whatever network lies between."""

import hashlib
import secrets
import socket
import statistics
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.measure.catalog.offer import Catalog, open_catalogs
from crosstls.measure.catalog.plugins import Plugins
from crosstls.measure.endpoints import Credentials, Sampler, Side, configure, start_client
from crosstls.measure.target import Station, one_by_one
from crosstls.measure.unit import Observer, Unit
from crosstls.plan.bundle import Bundle
from crosstls.plan.sampling import OUR_PROVIDER, Stack
from crosstls.report.implementations import in_our_provider
from crosstls.results import Cell, CellResult, Run
from crosstls.run.conduct import conduct
from crosstls.run.remote.plugins import client_plugins
from crosstls.run.remote.server import TESTBED
from crosstls.schedule import Schedule, share_out
from crosstls.schedule.estimate import cell_seconds
from crosstls.schedule.skips import skip_reason
from crosstls.system.host import describe_host
from crosstls.system.scratch import scratch_folder
from crosstls.system.testbed.local import LocalHost

_RTT_PROBES = 5


@dataclass(frozen=True)
class Route:
    """The way to the server, as it is now."""

    address: str
    rtt_ms: float


def find_server(name: str, port: int, timeout: float, *, listens: bool = True) -> Route:
    """Resolve `name` once, so that no handshake pays for DNS, and time some TCP connects.

    Where only QUIC is served, nothing `listens` for them, and a refusal is timed instead.
    """
    times = []
    try:
        if listens:
            with socket.create_connection((name, port), timeout) as connection:
                peer, family = connection.getpeername(), connection.family
        else:
            found = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)
            family, *_, peer = min(found, key=lambda each: each[0])  # IPv4 first.
        for _ in range(_RTT_PROBES):
            with socket.socket(family) as connection:
                connection.settimeout(timeout)
                start = time.perf_counter()
                with nullcontext() if listens else suppress(ConnectionRefusedError):
                    connection.connect(peer)
                times.append(1000 * (time.perf_counter() - start))
    except (OSError, UnicodeError) as error:
        cause = f"no answer in {timeout:g} s" if isinstance(error, TimeoutError) else error
        raise CrosstlsError(
            f"cannot reach the server at {name} port {port}: {cause}. Is `crosstls serve` running, "
            "with a --listen address and ports that this host can reach? --address names another "
            "way to it"
        ) from None
    return Route(peer[0], round(statistics.median(times), 3))


def measure_site(
    bundle: Bundle,
    site: str,
    stack: Stack,
    out: Path | None,
    libraries: Mapping[str, Path] | None = None,
) -> int:
    """Run the bundle's cells with this host's providers, and return the exit status."""
    stack = _like_the_server(stack, bundle)
    plugins = client_plugins(bundle, libraries or {})
    schedule = _schedule(bundle, site, stack, plugins)
    stack = plugins.added_to(stack)
    with scratch_folder() as folder:
        side = configure(LocalHost("127.0.0.1", folder), stack)
        return conduct(schedule, out, one_by_one(_Site(bundle, site, schedule.run, side, folder)))


def _like_the_server(stack: Stack, bundle: Bundle) -> Stack:
    """Against the paper's SPHINCS+, our faster verifier would make a row of two implementations."""
    stock = in_our_provider("SPHINCS+", bundle.software).startswith("liboqs")
    used = any(facts.family.startswith("SPHINCS+") for facts in bundle.algorithms.values())
    if stock and used and stack == Stack():
        return Stack(providers={OUR_PROVIDER: {"sphincs_engine": "liboqs"}})
    return stack


def _reach(bundle: Bundle) -> Route:
    over_tcp = [service for service in bundle.services if service.cell.transport == "tcp"]
    port = (over_tcp or bundle.services)[0].port
    return find_server(bundle.address, port, bundle.sampling.timeout, listens=bool(over_tcp))


class _Site:
    """The target whose servers are already running, somewhere else."""

    def __init__(self, bundle: Bundle, name: str, run: Run, side: Side, folder: Path) -> None:
        self._bundle = bundle
        self._services = {service.cell: service for service in bundle.services}
        self._side = side
        self._folder = folder
        self._facts = _where(name) | {"host": run.host, "software": run.software}

    @contextmanager
    def __call__(self, _: Unit, __: Observer) -> Iterator[Station]:
        route = _reach(self._bundle)
        yield Station(partial(self._open, route), partial(self._blank, route))

    def _blank(self, route: Route, cell: Cell) -> CellResult:
        facts = self._facts | {"emulator": "none", "rtt_ms": route.rtt_ms}
        return CellResult.model_validate({"cell": cell, "status": "ok", **facts})

    @contextmanager
    def _open(self, route: Route, cell: Cell) -> Iterator[Sampler]:
        service = self._services[cell]
        trust = self._folder / "trust.pem"
        trust.write_text(service.trust, encoding="utf-8")
        with start_client(
            self._side,
            cell,
            Credentials(trust, host_name=service.host_name),
            address=route.address,
            port=service.port,
            scheme=service.scheme,
            timeout=self._bundle.sampling.timeout,
        ) as client:
            yield client


def _where(site: str) -> dict[str, object]:
    return {"testbed": TESTBED, "site": site}


def _schedule(bundle: Bundle, site: str, stack: Stack, plugins: Plugins) -> Schedule:
    delay_ms = _reach(bundle).rtt_ms / 2
    cells = list(dict.fromkeys(service.cell for service in bundle.services))
    with open_catalogs({"client": stack}) as catalogs:
        catalog = catalogs["client"]
        catalog.adopt(*plugins.trials())
        catalog.try_out(name for cell in cells for name in cell.chain)
        reasons = {
            cell: why for cell in cells if (why := plugins.fault(cell) or _obstacle(cell, catalog))
        }
        due = [cell for cell in cells if cell not in reasons]
        seconds = {
            cell.id: cell_seconds(_delayed(cell, delay_ms), catalog, bundle.sampling)
            for cell in due
        }
    if not due:
        raise CrosstlsError(f"nothing can run: {reasons[cells[0]]}")
    reasons |= {omission.cell: omission.reason for omission in bundle.omissions}
    run = _run(bundle, site, stack, catalog)
    units = (
        Unit(cells=tuple(group), sampling=bundle.sampling, stacks={}, seed=run.seed)
        for group in share_out(due, spread=False)
    )
    skipped = (
        CellResult.model_validate({"cell": cell, "status": "skipped", "reason": why} | _where(site))
        for cell, why in reasons.items()
    )
    return Schedule(run, tuple(units), tuple(skipped), seconds)


def _obstacle(cell: Cell, catalog: Catalog) -> str | None:
    """Which program serves the cell is no concern of this host."""
    reason = skip_reason(cell.model_copy(update={"server": "probe"}), catalog, TESTBED)
    return reason and f"at the client, {reason}"


def _delayed(cell: Cell, delay_ms: float) -> Cell:
    return cell.model_copy(update={"link": cell.link.model_copy(update={"delay_ms": delay_ms})})


def _run(bundle: Bundle, site: str, stack: Stack, catalog: Catalog) -> Run:
    roots = "".join(service.trust for service in bundle.services)
    cells = [each.cell for each in bundle.services] + [each.cell for each in bundle.omissions]
    return Run(
        name=f"{bundle.name}-{site}",
        description=bundle.description,
        started=datetime.now(UTC).replace(microsecond=0),
        command=("crosstls", *sys.argv[1:]),
        seed=secrets.randbits(32),
        # A folder resumes only if all of this is the same.
        plan=_where(site)
        | {
            "bundle": hashlib.sha256(roots.encode()).hexdigest(),
            "server": bundle.model_dump(mode="json", include={"address", "host", "software"}),
            "sampling": bundle.sampling.model_dump(mode="json"),
            "providers": stack.providers,
        },
        baseline=bundle.baseline,
        host=describe_host(),
        software=catalog.inventory.software,
        algorithms=bundle.algorithms,
        cells=tuple(dict.fromkeys(cells)),
    )
