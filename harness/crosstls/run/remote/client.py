"""Measures the services of a bundle from this host, over whatever network lies between."""

import hashlib
import socket
import statistics
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crosstls.base.errors import CrosstlsError
from crosstls.measure.catalog.offer import Catalog, open_catalogs
from crosstls.measure.catalog.plugins import Plugins, names_in
from crosstls.measure.endpoints import Credentials, Sampler, configure, start_client
from crosstls.measure.target import Station, one_by_one
from crosstls.measure.unit import Unit
from crosstls.plan.bundle import Bundle
from crosstls.plan.sampling import OUR_PROVIDER, Sampling, Stack
from crosstls.report.implementations import in_our_provider
from crosstls.results import Cell, CellResult, Run
from crosstls.run.conduct import conduct
from crosstls.run.remote.server import TESTBED
from crosstls.schedule import Schedule, new_run, share_out
from crosstls.schedule.estimate import cell_seconds
from crosstls.schedule.skips import skip_reason
from crosstls.system.testbed.local import this_host

_RTT_PROBES = 5


class Route(NamedTuple):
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
    bundle: Bundle, site: str, stack: Stack, out: Path | None, libraries: Mapping[str, Path]
) -> int:
    """Run the bundle's cells with this host's providers, and return the exit status."""
    stack = _like_the_server(stack, bundle)
    plugins = _plugins(bundle, libraries)
    schedule = _schedule(bundle, site, stack, plugins)
    services = {service.cell: service for service in bundle.services}
    with this_host() as host:
        side = configure(host, plugins.added_to(stack))

        def open_client(route: Route, cell: Cell) -> AbstractContextManager[Sampler]:
            service, trust = services[cell], host.folder / "trust.pem"
            trust.write_text(service.trust, encoding="utf-8")
            return start_client(
                side,
                cell,
                Credentials(trust, host_name=service.host_name),
                address=route.address,
                port=service.port,
                scheme=service.scheme,
                timeout=bundle.sampling.timeout,
            )

        def target(*_: object) -> AbstractContextManager[Station]:
            """The servers are already running, so each unit only finds its way to them."""
            route = _reach(bundle)
            blank = partial(blank_result, schedule.run, route.rtt_ms)
            return nullcontext((partial(open_client, route), blank))

        return conduct(schedule, out, partial(one_by_one, target))


def site_plan(site: str, sampling: Sampling, stack: Stack, **server: object) -> dict[str, object]:
    """The plan of a run over a real network. A folder resumes only if all of it is the same."""
    return {
        "testbed": TESTBED,
        "site": site,
        **server,
        "sampling": sampling.model_dump(mode="json"),
        "providers": stack.providers,
    }


def blank_result(run: Run, rtt_ms: float, cell: Cell) -> CellResult:
    """What is known of a cell of such a run before its first handshake."""
    return CellResult(
        cell=cell,
        status="ok",
        rtt_ms=rtt_ms,
        emulator="none",
        testbed=TESTBED,
        site=run.plan["site"],
        host=run.host,
        software=run.software,
    )


def _plugins(bundle: Bundle, libraries: Mapping[str, Path]) -> Plugins:
    """The client must name its own copy of each library of the bundle's schemes."""
    wanted = [name for name, scheme in bundle.schemes.items() if scheme.library]
    for name in libraries.keys() - wanted:
        has = ", ".join(wanted) or "none"
        raise CrosstlsError(f"the bundle has no library scheme {name!r}; it has {has}")
    schemes = bundle.schemes | {
        name: bundle.schemes[name].model_copy(update={"library": str(path.absolute())})
        for name, path in libraries.items()
    }
    used = names_in(service.cell for service in bundle.services)
    absent = {
        name: f"{name} needs its library, {bundle.schemes[name].library}: add --library {name}=PATH"
        for name in wanted
        if name not in libraries
    }
    return Plugins(schemes, used, bundle.sampling.timeout, absent)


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
        CellResult(cell=cell, status="skipped", reason=why, testbed=TESTBED, site=site)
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
    digest = hashlib.sha256(roots.encode()).hexdigest()
    server = bundle.model_dump(mode="json", include={"address", "host", "software"})
    return new_run(
        plan=site_plan(site, bundle.sampling, stack, bundle=digest, server=server),
        software=catalog.inventory.software,
        name=f"{bundle.name}-{site}",
        description=bundle.description,
        baseline=bundle.baseline,
        algorithms=bundle.algorithms,
        cells=tuple(dict.fromkeys(cells)),
    )
