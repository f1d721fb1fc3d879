"""The cells that the model declines, each with the reason."""

from collections.abc import Iterator

from crosstls.base.quantities import format_rate
from crosstls.predict.flights import Flights
from crosstls.results import Cell

TOLERANCE = 0.05
"""The error that a prediction is held to. docs/results.md says how often it is larger."""

_MOST_BYTES = 4_000_000
_MOST_MTU = 1500
_MOST_LOSS_PERCENT = 10
# Beyond these, timers fire although nothing was lost, and the stacks then undo what they did.
_LONGEST_RTT_MS = 900
_SLOWEST_RATE = 250_000


def objections(cell: Cell) -> Iterator[str]:
    link = cell.link
    if cell.clients > 1:
        yield "the model has one client, and no queue for the CPU or the link"
    if cell.server == "s_server" or cell.probe != "probe":
        yield "the model knows how the probe and nginx write, and not s_server or s_time"
    if cell.server == "nginx" and cell.transport == "quic":
        yield "the model's QUIC is ngtcp2's, and not nginx's"
    if link.congestion_control != "cubic":
        yield f"the model has cubic, and not {link.congestion_control}"
    if link.mtu > _MOST_MTU and cell.transport == "tcp":
        yield f"Linux's receive window is modelled for an MTU of up to {_MOST_MTU}"
    if link.loss_percent and cell.transport == "quic":
        yield "QUIC's recovery from loss is not modelled, nor the connections that a loss breaks"
    if link.loss_percent > _MOST_LOSS_PERCENT:
        yield f"loss is modelled up to {_MOST_LOSS_PERCENT}%"
    if link.rtt_ms + 8 * link.jitter_ms > _LONGEST_RTT_MS:
        yield f"a round trip that can take over {_LONGEST_RTT_MS} ms sets off needless timeouts"
    if link.rate_bit_s and link.rate_bit_s < _SLOWEST_RATE:
        yield f"a rate below {format_rate(_SLOWEST_RATE)} sets off needless timeouts"
    if cell.response > _MOST_BYTES:
        yield f"the model is of a connection's start, up to a reply of {_MOST_BYTES:,} bytes"


def objections_to(flights: Flights) -> Iterator[str]:
    if sum(message.bytes for message in flights.messages) > _MOST_BYTES:
        yield f"the model is of a connection's start, up to a handshake of {_MOST_BYTES:,} bytes"
    if sum(message.name == "ClientHello" for message in flights.messages) > 1:
        yield "HelloRetryRequest is not modelled"
