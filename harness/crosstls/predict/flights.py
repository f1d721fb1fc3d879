"""What each side of a handshake sends and computes, from real handshakes without a network."""

import itertools
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crosstls.base.errors import ProbeError
from crosstls.measure.chains import Chain, authority_for
from crosstls.measure.endpoints import HOST_NAME, Side, configure
from crosstls.measure.endpoints.credentials import withdraw_key
from crosstls.measure.endpoints.options import tls_options
from crosstls.measure.endpoints.peer import Reply
from crosstls.measure.endpoints.side import START_TIMEOUT_S
from crosstls.measure.unit import Unit
from crosstls.results import Cell
from crosstls.results.cell import AXES
from crosstls.results.link import LinkProfile
from crosstls.system.testbed.local import this_host

# A new axis is taken to change the handshake, until it is listed here.
_OUTSIDE_TLS = ("until", "response", "transport", "retry", "repeat", "server")
_ELSEWHERE = {"link": LinkProfile()} | {name: AXES[name].default for name in _OUTSIDE_TLS}
_FEWEST_SAMPLES, _USUAL_SAMPLES, _SAMPLING_S = 3, 15, 0.25
_MEAN_ERROR = 0.03


@dataclass(frozen=True)
class Message:
    name: str
    flight: int
    """The client sends the even flights."""
    bytes: int
    make_us: int
    take_us: int
    """The CPU time of its sender before it, and of its receiver after it."""


@dataclass(frozen=True)
class Flights:
    messages: tuple[Message, ...]
    request_bytes: int
    empty_reply_bytes: int
    server_us: float = 0
    """The mean CPU time of the server's whole part. A message's own times are medians."""

    def flight_bytes(self, flight: int) -> int:
        return sum(each.bytes for each in self.messages if each.flight == flight)

    def with_client_of(self, other: "Flights") -> "Flights":
        """The same messages, between this server and the other's client."""
        messages = (
            replace(own, take_us=its.take_us)
            if own.flight % 2
            else replace(own, make_us=its.make_us)
            for own, its in zip(self.messages, other.messages, strict=True)
        )
        return replace(self, messages=tuple(messages))

    def reply_bytes(self, body: int) -> int:
        """The header states the body's length."""
        return self.empty_reply_bytes + len(str(body)) - 1 + body


def handshake_of(cell: Cell) -> Cell:
    """The cell without the axes that TLS does not see."""
    return cell.model_copy(update=_ELSEWHERE)


def calibrate(handshakes: Sequence[Cell], unit: Unit) -> Iterator[Flights | str]:
    """The flights of each handshake, or why it failed. `unit` has their stacks and chain files."""
    with authority_for(unit) as chains, this_host() as host:
        sides = {name: configure(host, stack) for name, stack in unit.stacks.items()}
        chains.prepare(handshakes)
        for cell in handshakes:
            try:
                yield _observe(sides[cell.stack], chains.chain(cell), unit.sampling.timeout)
            except ProbeError as error:
                yield str(error)


def _observe(side: Side, chain: Chain, timeout: float) -> Flights:
    cell = chain.cell
    server, client = chain.server.place(side), chain.client.place(side)
    arguments = [
        *("flights", *tls_options(cell, server), *side.provider_options(), "--"),
        *(*tls_options(cell, client), *side.provider_options()),
        f"--name={chain.client.host_name or HOST_NAME}",
    ]
    with side.with_leaves(cell.leaf).probe("probe", arguments) as peer:
        sizes = peer.receive(START_TIMEOUT_S)
        withdraw_key(side, server)
        withdraw_key(side, client)

        def sample() -> Reply:
            peer.send("handshake")
            reply = peer.receive(timeout)
            if reply["resumed"] != cell.resumption:
                raise ProbeError("the handshake was not resumed as the cell asks")
            return reply

        sample()  # A process's first handshake is slower than the rest.
        deadline = time.monotonic() + _SAMPLING_S
        samples = [sample() for _ in range(_FEWEST_SAMPLES)]
        while time.monotonic() < deadline and not _is_enough(samples):
            samples.append(sample())
    messages = tuple(map(_typical, zip(*map(_messages, samples), strict=True)))
    server_us = statistics.fmean(each["server"]["cpu_us"] for each in samples)
    return Flights(messages, sizes["request_bytes"], sizes["reply_bytes"], server_us)


def _is_enough(samples: Sequence[Reply]) -> bool:
    """A signer that tries until it succeeds, as ML-DSA does, needs more for its mean time."""
    times = np.array([each["server"]["cpu_us"] for each in samples])
    error = times.std() / np.sqrt(len(times))
    return len(times) >= _USUAL_SAMPLES and bool(error <= _MEAN_ERROR * times.mean())


def _typical(copies: Sequence[Message]) -> Message:
    medians = (
        statistics.median_low(getattr(each, name) for each in copies)
        for name in ("bytes", "make_us", "take_us")
    )
    return Message(copies[0].name, copies[0].flight, *medians)


def _messages(reply: Reply) -> list[Message]:
    """Join the two sides' traces into one conversation."""
    sides = [_costs(reply[role]) for role in ("client", "server")]
    messages = []
    for role, (sent, _) in enumerate(sides):
        # The client ends before it reads a ticket.
        taken = itertools.chain(sides[1 - role][1], itertools.repeat(0))
        for (turn, event, make_us), take_us in zip(sent, taken, strict=False):
            flight = 2 * turn + role
            messages.append(Message(event["message"], flight, event["bytes"], make_us, take_us))
    return sorted(messages, key=lambda message: message.flight)


def _costs(side: Reply) -> tuple[list[tuple[int, Reply, int]], list[int]]:
    """The turn and CPU time of each message sent, and the CPU time of each one received."""
    events = [event for event in side["events"] if event["message"]]
    times = [0, *(event["time_us"] for event in events[:-1]), side["cpu_us"]]
    sent: list[tuple[int, Reply, int]] = []
    taken: list[int] = []
    turn, was_sending = -1, False
    for index, (event, (start, end)) in enumerate(
        zip(events, itertools.pairwise(times), strict=True)
    ):
        if event["sent"]:
            turn += not was_sending
            sent.append((turn, event, end - start))
        elif was_sending or index == 0:
            taken.append(end - start)
        else:  # A message is traced once it is read, and before it is acted on.
            taken[-1] += end - start
            taken.append(0)
        was_sending = event["sent"]
    return sent, taken
