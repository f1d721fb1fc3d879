"""The target on this host: chains, a link, a server and a client for each cell."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.measure.catalog.inventory import take_inventory
from crosstls.measure.chains import Authority, authority_for
from crosstls.measure.endpoints import Sampler, Server, configure, nginx, start_client, start_server
from crosstls.measure.target import Station, one_by_one
from crosstls.measure.unit import Keep, Observer, Unit
from crosstls.results import Batch, Cell, CellResult
from crosstls.system import testbed, toolchain
from crosstls.system.awake import is_awake, kept_awake
from crosstls.system.host import describe_host

# Each link has a server host of its own, so these are free. They lie below the ephemeral range.
_FIRST_PORT = 20_000
_PREPARING = threading.Lock()  # The halves of a unit share one authority.


@dataclass
class _Pair:
    """A client, and the server and the link whose records go with its batches."""

    client: Sampler
    server: Server
    link: testbed.Link

    def batch(self, count: int, seconds: float) -> Batch:
        self.link.emulation()
        before = self.server.cpu_us()
        try:
            batch = self.client.batch(count, seconds)
        except ProbeError as error:
            try:
                self.link.check()
                self.server.cpu_us()
            except CrosstlsError as cause:
                raise ProbeError(f"{cause} ({error})") from error
            raise
        counted = (batch.handshakes + batch.failures) / batch.made if batch.made else 1
        server_us = round((self.server.cpu_us() - before) * counted)
        return batch.model_copy(
            update={"server_cpu_us": server_us, "emulation": self.link.emulation()}
        )

    def facts(self) -> dict[str, Any]:
        seen = self.client.facts()
        if verifiers := self.server.providers.get("verified"):
            seen = seen | {"negotiated": seen["negotiated"] | {"client_verified_by": verifiers}}
        resumed = seen.get("negotiated", {}).get("resumed")
        return seen | {"signed_by": None if resumed else self.server.providers.get("signed")}


@contextmanager
def _testbed_target(chains: Authority, unit: Unit, observer: Observer) -> Iterator[Station]:
    observer.status("issuing certificates")
    with _PREPARING:
        place = testbed.select(unit.testbed)
        chains.prepare(unit.cells)
        if any(cell.transport == "quic" for cell in unit.cells):
            toolchain.locate().require_quic()  # Before a Docker image takes this host's programs.
    observer.status("setting up the link")
    with place.link(unit.link, unit.seed) as link:
        yield _station(unit, chains, link, place.name)


def _station(unit: Unit, chains: Authority, link: testbed.Link, testbed_name: str) -> Station:
    """For the cells of one unit, on an open link."""
    stacks = {cell.stack: unit.stacks[cell.stack] for cell in unit.cells}
    servers = {key: configure(link.server, stack) for key, stack in stacks.items()}
    clients = {key: configure(link.client, stack) for key, stack in stacks.items()}
    software = {key: take_inventory(side).software for key, side in clients.items()}
    facts = {"emulator": link.kind, "testbed": testbed_name, "host": describe_host()}
    facts |= {"offload": True, "kept_awake": is_awake(), "rtt_ms": link.measure_rtt()}

    def blank(cell: Cell) -> CellResult:
        server = nginx.version() if cell.server == "nginx" else None
        own = software[cell.stack].model_copy(update={"server": server})
        return CellResult.model_validate({"cell": cell, "status": "ok", "software": own, **facts})

    @contextmanager
    def open_pair(cell: Cell) -> Iterator[Sampler]:
        link.check()
        chain = chains.chain(cell)
        port, timeout = _FIRST_PORT + unit.cells.index(cell), unit.sampling.timeout
        with (
            start_server(
                servers[cell.stack], cell, chain.server, port=port, timeout=timeout
            ) as server,
            start_client(
                clients[cell.stack],
                cell,
                chain.client,
                address=link.server.address,
                port=port,
                scheme=unit.schemes.get(cell.id),
                timeout=timeout,
                watch=link.check,
                capture=unit.capture,
            ) as client,
        ):
            yield _Pair(client, server, link)

    return open_pair, blank


def measure_here(units: Sequence[Unit], observer: Observer, keep: Keep) -> None:
    """The executor of a run on this host. Its units share their stacks, and so their chains."""
    with authority_for(units[0], units[0].testbed) as chains:
        for unit in units:
            with kept_awake(unit.link):
                one_by_one(partial(_testbed_target, chains), [unit], observer, keep)


def measure(unit: Unit, observer: Observer) -> list[CellResult]:
    results: list[CellResult] = []
    measure_here([unit], observer, results.append)
    return results
