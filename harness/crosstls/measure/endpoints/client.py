"""The client of a cell: the probe, or s_time."""

import re
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

from crosstls.base.errors import ProbeError
from crosstls.measure.endpoints import negotiated
from crosstls.measure.endpoints.credentials import HOST_NAME, Credentials, withdraw_key
from crosstls.measure.endpoints.options import endpoint, socket_options, tls_options
from crosstls.measure.endpoints.peer import Peer, Reply
from crosstls.measure.endpoints.side import START_TIMEOUT_S, Side
from crosstls.results import Batch, Cell
from crosstls.results.capture import Capture

Watch = Callable[[], None]
"""Called at each heartbeat. It raises an error if there is no point in waiting on."""

HEARTBEAT = "--heartbeat=0.5"
# A client that misses its heartbeats for as long as the timeout, within these bounds, has stopped.
_LEAST_SILENCE_S, _MOST_SILENCE_S = 3, 10
# The probe times each read out itself. This many timeouts in all mean that it is stuck.
_TIMEOUTS_PER_HANDSHAKE = 20
_MOST_FAILURES_IN_A_ROW = 50

_COLUMNS = (
    *("duration_us", "connect_us", "cycle_us"),
    *("bytes_sent", "bytes_received", "retransmissions"),
)
_SIZES = ("hello_bytes", "flight_bytes", "certificate_bytes", "verify_bytes")


class Sampler(Protocol):
    def batch(self, count: int, seconds: float) -> Batch:
        """Make handshakes until both bounds are reached, or raise `ProbeError`."""

    def facts(self) -> dict[str, Any]:
        """Values for the fields of the cell's result, as far as they are known."""
        return {}


@dataclass(frozen=True)
class Listener:
    """Waits for the answers of a peer that sends heartbeats."""

    peer: Peer
    timeout: float
    watch: Watch = lambda: None

    def answers(self, request: str, patience: float) -> Iterator[Reply]:
        self.peer.send(request)
        deadline = time.monotonic() + patience
        while True:
            reply = self.peer.receive(min(max(self.timeout, _LEAST_SILENCE_S), _MOST_SILENCE_S))
            if "alive" not in reply:
                yield reply
                continue
            self.watch()
            if time.monotonic() > deadline:
                raise ProbeError(f"the client timed out: no answer in {patience:g} s")


@dataclass
class Client:
    listener: Listener
    expected: Mapping[str, Any]
    """What each handshake must report. `response_bytes` stands beside what was negotiated."""
    interval: float = 0
    """The seconds that the probe was told to leave between the starts of handshakes."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Recorded with what was negotiated."""
    _facts: dict[str, Any] = field(default_factory=dict)

    def batch(self, count: int, seconds: float) -> Batch:
        handshakes: list[Reply] = []
        totals: list[Reply] = []
        while not handshakes:
            totals.append(self._run(count, seconds, handshakes))
            failures = sum(each["failures"] for each in totals)
            if not handshakes and failures >= _MOST_FAILURES_IN_A_ROW:
                raise ProbeError(f"{failures} connections in a row broke: {totals[-1]['failure']}")
        self._learn(handshakes, totals[-1])
        return Batch.model_validate(
            {name: [each[name] for each in handshakes] for name in _COLUMNS}
            | {name: sum(each[name] for each in totals) for name in ("wall_us", "made", "failures")}
            | {"handshakes": len(handshakes)}
            | {"client_cpu_us": sum(each["cpu_us"] for each in totals)}
        )

    def capture(self) -> None:
        """Keep one more handshake whole, among the facts."""
        self.batch(1, 0)  # A process's first handshake is slower than the rest.
        for _ in range(_MOST_FAILURES_IN_A_ROW):
            reply = next(self.listener.answers("capture", self._patience(1)))
            if not reply["failure"]:
                self._check(reply)
                self._facts["capture"] = Capture.model_validate(reply)
                return
        raise ProbeError(f"no connection lasted long enough to be captured: {reply['failure']}")

    def facts(self) -> dict[str, Any]:
        return self._facts

    def _patience(self, count: int) -> float:
        return count * (self.interval + self.listener.timeout * _TIMEOUTS_PER_HANDSHAKE)

    def _run(self, count: int, seconds: float, handshakes: list[Reply]) -> Reply:
        answers = self.listener.answers(f"{count} {seconds:f}", seconds + self._patience(count))
        approved: Reply = {}
        while "wall_us" not in (reply := next(answers)):
            if any(reply.get(key) != approved.get(key) for key in ("negotiated", "response_bytes")):
                self._check(approved := reply)
            reply["negotiated"] = approved["negotiated"]  # One copy serves a long batch.
            handshakes.append(reply)
        self.notes |= {"failure": reply["failure"]} if reply["failure"] else {}
        return reply

    def _check(self, reply: Reply) -> None:
        found = reply["negotiated"] | {"response_bytes": reply.get("response_bytes")}
        negotiated.check(self.expected, found)

    def _learn(self, handshakes: list[Reply], totals: Reply) -> None:
        last, providers = handshakes[-1], totals["providers"]
        sizes = {name: statistics.median_low(each[name] for each in handshakes) for name in _SIZES}
        more = {
            "response_bytes": last.get("response_bytes"),
            "client_signed_by": providers["signed"],
        }
        known = {key: value for key, value in (sizes | more).items() if value}
        self._facts["negotiated"] = last["negotiated"] | known | self.notes
        self._facts["verified_by"] = tuple(providers["verified"])


@dataclass(frozen=True)
class STime(Sampler):
    """s_time runs for whole seconds, and only counts."""

    listener: Listener

    def batch(self, count: int, seconds: float) -> Batch:
        patience = seconds + 2 + self.listener.timeout
        reply = next(self.listener.answers(str(max(1, round(seconds))), patience))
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
    watch: Watch = lambda: None,
    capture: bool = False,
) -> Iterator[Sampler]:
    side = side.with_leaves(cell.leaf)
    files = credentials.place(side)
    arguments = [
        "client",
        *socket_options(address, port, timeout),
        *tls_options(cell, files),
        f"--name={credentials.host_name or HOST_NAME}",
        f"--clients={cell.clients}",
        *side.provider_options(),
        *([] if cell.until == "handshake" else [f"--{cell.until}"]),
        HEARTBEAT,
    ]
    with side.probe("client", arguments, cell.transport) as peer:
        peer.receive(START_TIMEOUT_S)
        withdraw_key(side, files)
        wanted = negotiated.expected(cell, scheme, credentials.trust)
        client = Client(Listener(peer, timeout, watch), wanted)
        if capture:
            client.capture()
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
        with side.with_long_chains().probe("client", ["time", HEARTBEAT, "--", *s_time]) as timer:
            timer.receive(START_TIMEOUT_S)
            yield STime(Listener(timer, timeout, watch))
