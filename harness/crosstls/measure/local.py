"""The target on this host: chains, a link, a server and a client for each cell."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.measure.catalog.inventory import take_inventory
from crosstls.measure.chains import Authority, authority
from crosstls.measure.endpoints import (
    Sampler,
    Server,
    Witness,
    configure,
    nginx,
    start_client,
    start_server,
)
from crosstls.measure.target import Station, measure_unit, one_by_one
from crosstls.measure.unit import Observer, Unit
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
        seen = self.client.facts() if isinstance(self.client, Witness) else {}
        if verifiers := self.server.providers.get("verified"):
            seen = seen | {"negotiated": seen["negotiated"] | {"client_verified_by": verifiers}}
        resumed = seen.get("negotiated", {}).get("resumed")
        return seen | {"signed_by": None if resumed else self.server.providers.get("signed")}


class _Bench:
    """The cells of one unit, on an open link."""

    def __init__(self, unit: Unit, chains: Authority, link: testbed.Link, name: str) -> None:
        self._unit = unit
        self._chains = chains
        stacks = {cell.stack: unit.stacks[cell.stack] for cell in unit.cells}
        self._servers = {key: configure(link.server, stack) for key, stack in stacks.items()}
        self._clients = {key: configure(link.client, stack) for key, stack in stacks.items()}
        self._software = {key: take_inventory(side).software for key, side in self._clients.items()}
        self._facts = {"emulator": link.kind, "testbed": name, "host": describe_host()}
        self._facts |= {"offload": True, "kept_awake": is_awake()}
        self._link = link
        self._rtt_ms = link.measure_rtt()

    def blank(self, cell: Cell) -> CellResult:
        server = nginx.version() if cell.server == "nginx" else None
        software = self._software[cell.stack].model_copy(update={"server": server})
        facts = self._facts | {"rtt_ms": self._rtt_ms, "software": software}
        return CellResult.model_validate({"cell": cell, "status": "ok", **facts})

    @contextmanager
    def open(self, cell: Cell) -> Iterator[Sampler]:
        self._link.check()
        chain = self._chains.chain(cell)
        port = _FIRST_PORT + self._unit.cells.index(cell)
        timeout = self._unit.sampling.timeout
        with (
            start_server(
                self._servers[cell.stack], cell, chain.server, port=port, timeout=timeout
            ) as server,
            start_client(
                self._clients[cell.stack],
                cell,
                chain.client,
                address=self._link.server.address,
                port=port,
                scheme=self._unit.schemes.get(cell.id),
                timeout=timeout,
                watch=self._link.check,
                capture=self._unit.capture,
            ) as client,
        ):
            yield _Pair(client, server, self._link)


@contextmanager
def testbed_target(chains: Authority, unit: Unit, observer: Observer) -> Iterator[Station]:
    observer.status("issuing certificates")
    with _PREPARING:
        place = testbed.select(unit.testbed)
        chains.prepare_unit(unit)
        if any(cell.transport == "quic" for cell in unit.cells):
            toolchain.locate().require_quic()  # Before a Docker image takes this host's programs.
    observer.status("setting up the link")
    with place.link(unit.link, unit.seed) as link:
        bench = _Bench(unit, chains, link, place.name)
        yield Station(bench.open, bench.blank)


def measure(
    unit: Unit, observer: Observer | None = None, chains: Authority | None = None
) -> list[CellResult]:
    with (
        nullcontext(chains) if chains else authority(unit.stacks, unit.testbed) as issuer,
        kept_awake(unit.link),
    ):
        return measure_unit(unit, partial(testbed_target, issuer), observer or Observer())


def measure_here(
    units: Sequence[Unit], observer: Observer, keep: Callable[[CellResult], None]
) -> None:
    """The executor of a run on this host. Its units share their chains."""
    stacks = {name: stack for unit in units for name, stack in unit.stacks.items()}
    with authority(stacks, units[0].testbed) as chains:
        execute = one_by_one(partial(testbed_target, chains))
        for unit in units:
            with kept_awake(unit.link):
                execute([unit], observer, keep)
