"""Measures a TLS 1.3 server that is not ours. Its first handshake says what the cell is."""

import hashlib
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.measure.catalog.offer import Catalog, open_catalogs
from crosstls.measure.endpoints import Side, configure
from crosstls.measure.endpoints.client import HEARTBEAT, Client, Listener
from crosstls.measure.endpoints.options import provider_options, socket_options
from crosstls.measure.endpoints.side import START_TIMEOUT_S, put_text
from crosstls.measure.target import Station, one_by_one
from crosstls.measure.unit import Unit
from crosstls.plan.names.known import canonical_name
from crosstls.plan.sampling import Sampling, Stack
from crosstls.results import Algorithm, Cell, CellResult, Run
from crosstls.run.conduct import conduct, plain_console
from crosstls.run.remote.address import Address
from crosstls.run.remote.server import REAL_LINK, TESTBED
from crosstls.schedule import Schedule
from crosstls.system.host import describe_host
from crosstls.system.scratch import scratch_folder
from crosstls.system.testbed.local import LocalHost

POLITE_RATE = 2.0
DEFAULT_HANDSHAKES = 24

# A later handshake that differs from the first in one of these belongs to another cell.
_DEFINING = ("chain", "group", "signature")
_ADVICE = {
    "verify error 62": "--name gives the name that its certificate is for",
    "verify error 64": "--name gives the name that its certificate is for",
    "verify error 10": "check the server's certificates, and this host's clock",
    "verify error": "--ca names the file of the root that the server's chain leads to",
    "protocol version": "the server does not speak TLS 1.3",
    "wrong version number": "what listens there does not speak TLS",
    "handshake failure": "the server may have none of the groups or signatures offered. SLH-DSA, "
    "composites, hybrids and our provider's groups are offered only if --signatures or --groups "
    "names them",
    "certificate required": "the server wants a client certificate, and `connect` has none",
    "answered HTTP/1.1 3": "redirects are not followed, so give the page's final address",
}


@dataclass(frozen=True)
class Visit:
    """What to ask of which server, and how often."""

    address: Address
    name: str
    path: str | None
    roots: str
    groups: tuple[str, ...]
    signatures: tuple[str, ...]
    rate: float
    """The most handshakes in a second."""


def measure_foreign(
    visit: Visit, sampling: Sampling, site: str, stack: Stack, out: Path | None
) -> int:
    """Return the exit status. A server that cannot be measured at all is an error."""
    with scratch_folder() as folder, open_catalogs({"client": stack}) as catalogs:
        leaves = filter(catalogs["client"].inventory.offers, _algorithms(visit.signatures))
        side = configure(LocalHost("127.0.0.1", folder), stack).with_leaves(*leaves)
        visit = replace(visit, signatures=_schemes(visit.signatures, catalogs["client"]))
        with _greeted(side, visit, sampling.timeout) as (client, address, rtt_ms):
            seen = client.facts()["negotiated"]
            client.expected = {key: seen[key] for key in _DEFINING}
            client.notes |= {"address": address, "server_name": visit.name, "path": visit.path}
            cell = _cell(visit, seen)
            plain_console(stderr=True).print(_summary(visit, cell, seen))
            run = _run(visit, sampling, site, stack, cell, catalogs["client"])
            blank = CellResult(
                cell=cell,
                status="ok",
                rtt_ms=rtt_ms,
                emulator="none",
                testbed=TESTBED,
                site=site,
                host=run.host,
                software=run.software,
            )
            station = Station(lambda _: nullcontext(client), lambda _: blank)
            unit = Unit(cells=(cell,), sampling=sampling, stacks={}, seed=run.seed)
            seconds = {cell.id: sampling.min_handshakes * max(1 / visit.rate, rtt_ms / 500)}
            schedule = Schedule(run, (unit,), (), seconds)
            return conduct(schedule, out, one_by_one(lambda *_: nullcontext(station)))


def _algorithms(signatures: tuple[str, ...]) -> list[str]:
    return [canonical_name(name) or name for name in signatures]


def _schemes(names: tuple[str, ...], catalog: Catalog) -> tuple[str, ...]:
    """An algorithm, as a plan names it, stands for its TLS scheme. libssl reads the other names."""
    trials = dict(zip(names, map(catalog.trial, _algorithms(names)), strict=True))
    return tuple(dict.fromkeys((trial and trial.scheme) or name for name, trial in trials.items()))


@contextmanager
def _greeted(side: Side, visit: Visit, timeout: float) -> Iterator[tuple[Client, str, float]]:
    """A client that has made one handshake, the address that took it, and the round trip."""
    addresses = _resolve(visit.address)
    for address in addresses:
        with ExitStack() as stack:
            peer = stack.enter_context(
                side.probe("client", _arguments(side, visit, address, timeout))
            )
            peer.receive(START_TIMEOUT_S)
            client = Client(Listener(peer, timeout), {}, interval=1 / visit.rate)
            try:
                first = client.batch(1, 0)
            except ProbeError as error:
                if str(error).startswith("cannot connect") and address != addresses[-1]:
                    continue
                advice = next(
                    (f"; {text}" for key, text in _ADVICE.items() if key in str(error)), ""
                )
                raise CrosstlsError(f"{visit.address}: {error}{advice}") from None
            yield client, address, first.connect_us[0] / 1000
            return


def _resolve(address: Address) -> list[str]:
    """Once, so that no handshake pays for DNS, and all go to one machine."""
    try:
        found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
    except OSError as error:
        raise CrosstlsError(f"cannot resolve {address.host}: {error.strerror}") from None
    return list(dict.fromkeys(str(each[4][0]) for each in found))


def _arguments(side: Side, visit: Visit, address: str, timeout: float) -> list[str]:
    return [
        "client",
        *socket_options(address, visit.address.port, timeout),
        *provider_options(side),
        f"--name={visit.name}",
        f"--trust={put_text(side.host, 'roots.pem', visit.roots)}",
        f"--interval={1 / visit.rate}",
        *([f"--group={':'.join(visit.groups)}"] if visit.groups else []),
        *([f"--signatures={':'.join(visit.signatures)}"] if visit.signatures else []),
        *([f"--path={visit.path}", "--last-byte"] if visit.path else []),
        HEARTBEAT,
    ]


def _cell(visit: Visit, seen: dict[str, Any]) -> Cell:
    try:
        return Cell(
            chain=tuple(canonical_name(name) or name for name in seen["chain"]),
            link=REAL_LINK,
            group=seen["group"],
            until="last-byte" if visit.path else "handshake",
            response=seen.get("response_bytes", 0),
        )
    except ValueError:
        raise CrosstlsError(
            f"{visit.address} has a chain of over 10 certificates, or a page of over 100 MB"
        ) from None


def _summary(visit: Visit, cell: Cell, seen: dict[str, Any]) -> str:
    page = f", and a page of {cell.response:,} bytes" if visit.path else ""
    retry = " It asks for a second ClientHello, which costs a round trip." * seen["hello_retry"]
    return (
        f"{visit.address} has the chain {'/'.join(cell.chain)}, the group {cell.group}, "
        f"the signature scheme {seen['signature']}{page}.{retry}"
    )


def _run(
    visit: Visit, sampling: Sampling, site: str, stack: Stack, cell: Cell, catalog: Catalog
) -> Run:
    trials = {name: catalog.trial(name) for name in cell.chain}
    return Run(
        name=str(visit.address),
        description=f"{visit.name}{visit.path or ''} at {visit.address}, measured from {site}",
        started=datetime.now(UTC).replace(microsecond=0),
        command=("crosstls", *sys.argv[1:]),
        seed=secrets.randbits(32),
        # A folder resumes only if all of this is the same.
        plan={
            "testbed": TESTBED,
            "site": site,
            "server": {"address": str(visit.address), "name": visit.name, "path": visit.path},
            "roots": hashlib.sha256(visit.roots.encode()).hexdigest(),
            "offer": {"groups": list(visit.groups), "signatures": list(visit.signatures)},
            "rate": visit.rate,
            "sampling": sampling.model_dump(mode="json"),
            "providers": stack.providers,
        },
        host=describe_host(),
        software=catalog.inventory.software,
        algorithms={
            name: trial.facts if trial else Algorithm(name=name, family=name)
            for name, trial in trials.items()
        },
        cells=(cell,),
    )
