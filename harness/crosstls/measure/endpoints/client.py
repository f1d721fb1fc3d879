"""The client of a cell: the probe, or s_time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from crosstls.base.errors import ProbeError
from crosstls.measure.endpoints import negotiated, profiles
from crosstls.measure.endpoints.credentials import HOST_NAME, Credentials, withdraw_key
from crosstls.measure.endpoints.options import endpoint, socket_options, tls_options
from crosstls.measure.endpoints.peer import Peer
from crosstls.measure.endpoints.side import START_TIMEOUT_S, Side
from crosstls.results import Batch, Cell

_COLUMNS = ("duration_us", "connect_us", "bytes_sent", "bytes_received")
# The probe times each read out itself. This many timeouts in all mean that it is stuck.
_TIMEOUTS_PER_HANDSHAKE = 20


class Sampler(Protocol):
    def batch(self, count: int, seconds: float) -> Batch:
        """Make handshakes until both bounds are reached, or raise `ProbeError`."""


@dataclass(frozen=True)
class Client:
    peer: Peer
    expected: dict[str, Any]
    timeout: float

    def batch(self, count: int, seconds: float) -> Batch:
        self.peer.send(f"{count} {seconds:f}")
        patience = seconds + count * self.timeout * _TIMEOUTS_PER_HANDSHAKE
        columns: dict[str, list[int]] = {name: [] for name in _COLUMNS}
        approved = None
        while "wall_us" not in (reply := self.peer.receive(patience)):
            if reply["negotiated"] != approved:
                negotiated.check(self.expected, reply["negotiated"])
                approved = reply["negotiated"]
            for name, column in columns.items():
                column.append(reply[name])
        totals = {"wall_us": reply["wall_us"], "client_cpu_us": reply["cpu_us"]}
        return Batch.model_validate(
            {"handshakes": len(columns["duration_us"]), **totals, **columns}
        )


@dataclass(frozen=True)
class STime:
    """s_time runs for whole seconds, and only counts."""

    peer: Peer
    timeout: float

    def batch(self, count: int, seconds: float) -> Batch:
        self.peer.send(str(max(1, round(seconds))))
        reply = self.peer.receive(seconds + 2 + self.timeout)
        counted = re.search(r"(\d+) connections in \d+ real seconds", reply["output"])
        if not (reply["succeeded"] and counted):
            raise ProbeError(f"s_time failed: {' '.join(reply['output'].split())[-300:]}")
        return Batch(
            handshakes=int(counted[1]), wall_us=reply["wall_us"], client_cpu_us=reply["cpu_us"]
        )


@contextmanager
def start_client(
    side: Side,
    cell: Cell,
    credentials: Credentials,
    *,
    address: str,
    port: int,
    scheme: str | None,
    timeout: float,
) -> Iterator[Sampler]:
    files = credentials.place(side)
    arguments = [
        "client",
        *socket_options(address, port, timeout),
        *tls_options(cell, files),
        f"--name={credentials.host_name or HOST_NAME}",
        f"--clients={cell.clients}",
        *(["--first-byte"] if cell.until == "first-byte" else []),
    ]
    with side.probe("client", arguments) as peer:
        peer.receive(START_TIMEOUT_S)
        withdraw_key(side, files)
        wanted = negotiated.expected(cell, scheme) | profiles.expected(cell, credentials)
        client = Client(peer, wanted, timeout)
        if cell.probe == "probe":
            yield client
            return
        # s_time shows nothing of what it negotiates, so the probe vouches for the server.
        client.batch(1, 0)
        s_time = [
            *("openssl", "s_time", "-connect", endpoint(address, port), "-new", "-tls1_3"),
            *("-groups", cell.group, "-verify_return_error", "-verify_hostname", HOST_NAME),
            *("-CAfile", str(files["trust"]), "-no-CApath", "-no-CAstore", "-time"),
        ]
        with side.probe("client", ["time", "--", *s_time]) as timer:
            timer.receive(START_TIMEOUT_S)
            yield STime(timer, timeout)
