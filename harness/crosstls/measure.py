"""Measure units of work on this host: chains, a link, a server and a client for each cell."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from crosstls import testbed
from crosstls.catalog.inventory import take_inventory
from crosstls.chains import Authority, authority
from crosstls.endpoints import Sampler, Server, configure, start_client, start_server
from crosstls.errors import ProbeError
from crosstls.host import describe_host
from crosstls.results import Batch, Cell, CellResult
from crosstls.turns import take_turns
from crosstls.unit import Observer, Unit

# Each link has a server host of its own, so these are free. They lie below the ephemeral range.
_FIRST_PORT = 20_000


@dataclass
class _Pair:
    """A client, and the server whose CPU time goes with its batches."""

    client: Sampler
    server: Server
    server_cpu_us: int

    def batch(self, count: int, seconds: float) -> Batch:
        try:
            batch = self.client.batch(count, seconds)
        except ProbeError as error:
            try:
                self.server.cpu_us()
            except ProbeError as cause:
                raise ProbeError(f"{cause} ({error})") from error
            raise
        before, self.server_cpu_us = self.server_cpu_us, self.server.cpu_us()
        return batch.model_copy(update={"server_cpu_us": self.server_cpu_us - before})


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
        self._link = link
        self._rtt_ms = link.measure_rtt()

    def blank(self, cell: Cell) -> CellResult:
        facts = self._facts | {"rtt_ms": self._rtt_ms, "software": self._software[cell.stack]}
        return CellResult.model_validate({"cell": cell, "status": "ok", **facts})

    @contextmanager
    def open(self, cell: Cell) -> Iterator[Sampler]:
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
            ) as client,
        ):
            yield _Pair(client, server, server.cpu_us())


def measure(
    unit: Unit, observer: Observer | None = None, chains: Authority | None = None
) -> list[CellResult]:
    """Return a result for each cell of `unit`. A cell that fails is a result, not an exception."""
    observer = observer or Observer()
    if chains is None:
        with authority(unit.stacks, unit.testbed) as own:
            return measure(unit, observer, own)
    place = testbed.select(unit.testbed)
    observer.status("issuing certificates")
    chains.prepare(unit.cells)
    observer.status("setting up the link")
    try:
        with place.link(unit.link, unit.seed) as link:
            bench = _Bench(unit, chains, link, place.name)
            return take_turns(unit, bench.open, bench.blank, observer)
    except (testbed.TestbedError, ProbeError) as error:
        return [CellResult(cell=cell, status="failed", reason=str(error)) for cell in unit.cells]


def measure_here(
    units: Sequence[Unit], observer: Observer, keep: Callable[[CellResult], None]
) -> None:
    """The executor that takes one unit after another, on this host."""
    stacks = {name: stack for unit in units for name, stack in unit.stacks.items()}
    with authority(stacks, units[0].testbed) as chains:
        for unit in units:
            for result in measure(unit, observer, chains):
                keep(result)
