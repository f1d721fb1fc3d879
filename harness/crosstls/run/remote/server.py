"""Serves the chains of a plan, each on a port of its own, and describes them in a bundle."""

import ipaddress
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.measure.chains import Authority, authority_for
from crosstls.measure.endpoints import Server, configure, start_server
from crosstls.plan import Plan
from crosstls.plan.bundle import Bundle, Omission, Service
from crosstls.plan.schemes import Scheme
from crosstls.results import Cell
from crosstls.results.cell import AXES
from crosstls.results.link import LinkProfile
from crosstls.schedule import Schedule, prepare
from crosstls.system.testbed.local import this_host

TESTBED = "remote"
# Stands in each cell for a path that nobody shaped.
REAL_LINK = LinkProfile(name=TESTBED)
# Each server keeps three pipes open; the usual limit is 1024 files.
MAX_SERVERS = 300

_NO_MUTUAL = "mutual TLS needs a private key at the client, and a bundle holds none"


@dataclass(frozen=True)
class Place:
    """Where the servers listen, and the address that the bundle gives clients."""

    listen: str = "127.0.0.1"
    first_port: int = 20_000
    advertise: str | None = None

    @property
    def public_address(self) -> str:
        everywhere = ipaddress.ip_address(self.listen).is_unspecified
        return self.advertise or (socket.gethostname() if everywhere else self.listen)


@dataclass(frozen=True)
class Serving:
    bundle: Bundle
    servers: Mapping[Cell, Server]

    def check(self) -> None:
        for cell, server in self.servers.items():
            try:
                server.cpu_us()
            except ProbeError as error:
                raise CrosstlsError(f"{cell.algorithm} on port {server.port}: {error}") from None


@contextmanager
def serving(plan: Plan, place: Place) -> Iterator[Serving]:
    """The keys are new, stay on this host, and are gone after the `with` block."""
    sweeps = tuple(sweep.model_copy(update={"links": (REAL_LINK,)}) for sweep in plan.sweeps)
    schedule = prepare(plan.model_copy(update={"sweeps": sweeps}), TESTBED)
    cells = [cell for unit in schedule.units for cell in unit.cells if not cell.mutual]
    ports = _assign_ports(cells, place.first_port)
    unit = schedule.units[0]
    with authority_for(unit) as chains, this_host(place.listen) as host, ExitStack() as running:
        chains.prepare(ports)
        sides = {name: configure(host, stack) for name, stack in unit.stacks.items()}
        servers = {}
        for cell, port in ports.items():
            try:
                keys = chains.chain(cell).server
                servers[cell] = running.enter_context(
                    start_server(
                        sides[cell.stack], cell, keys, port=port, timeout=plan.sampling.timeout
                    )
                )
            except ProbeError as error:
                raise CrosstlsError(f"cannot serve {cell.algorithm}: {error}") from None
        yield Serving(_bundle(plan, schedule, chains, servers, place.public_address), servers)


def _as_served(cell: Cell) -> Cell:
    """Cells that differ only in what the client does share a server."""
    ignored = {name for name, axis in AXES.items() if axis.concerns == "client"}
    return Cell.model_validate(cell.model_dump(exclude=ignored))


def _assign_ports(cells: Sequence[Cell], first: int) -> dict[Cell, int]:
    served = list(dict.fromkeys(map(_as_served, cells)))
    if not served:
        raise CrosstlsError(f"nothing can be served: {_NO_MUTUAL}")
    if len(served) > MAX_SERVERS:
        raise CrosstlsError(
            f"the plan needs {len(served)} servers, and the limit is {MAX_SERVERS}; shorten a list"
        )
    if first + len(served) > 65_536:
        raise CrosstlsError(f"{len(served)} ports do not fit from {first} up; lower --port")
    if first == 0 and any(cell.server != "probe" for cell in served):
        raise CrosstlsError("nginx and s_server cannot pick a free port; give --port a number")
    return {cell: first and first + index for index, cell in enumerate(served)}


def _nameless(scheme: Scheme) -> Scheme:
    """A client needs its own copy of a library, and has no use for this host's folders."""
    return scheme.model_copy(update={"library": scheme.library and Path(scheme.library).name})


def _bundle(
    plan: Plan, schedule: Schedule, chains: Authority, servers: Mapping[Cell, Server], address: str
) -> Bundle:
    services = []
    omissions = [Omission(cell=result.cell, reason=result.reason) for result in schedule.skipped]
    for unit in schedule.units:
        for cell in unit.cells:
            client = None if cell.mutual else chains.chain(cell).client
            if client is None or client.trust is None:
                omissions.append(Omission(cell=cell, reason=_NO_MUTUAL))
                continue
            port, scheme = servers[_as_served(cell)].port, unit.schemes.get(cell.id)
            trust, name = client.trust.read_text(), client.host_name
            services.append(
                Service(cell=cell, port=port, scheme=scheme, trust=trust, host_name=name)
            )
    run = schedule.run
    return Bundle(
        address=address,
        name=run.name,
        description=run.description,
        baseline=run.baseline,
        sampling=schedule.units[0].sampling,
        host=run.host,
        software=run.software,
        algorithms=run.algorithms,
        schemes={name: _nameless(scheme) for name, scheme in plan.schemes.items()},
        services=tuple(services),
        omissions=tuple(omissions),
    )
