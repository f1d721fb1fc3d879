"""Group a captured handshake's events into flights, as the client saw them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from crosstls.results.capture import Event

_SHORTEST_WAIT_MS = 1.0


@dataclass
class Flight:
    """Bytes that went one way without a wait."""

    sent: bool
    start_ms: float
    end_ms: float
    size: int = 0
    messages: list[Event] = field(default_factory=list)
    """Those that end in it."""
    begun: str = ""
    """A message that it holds a part of, and that ends in a later flight."""
    continues: bool = False
    """Its first message began in an earlier flight."""


def flights_of(events: Sequence[Event], rtt_ms: float) -> list[Flight]:
    """A flight ends at a pause of half a round trip, or when the other side has had its say.

    QUIC's acknowledgements cross a flight without ending it.
    """
    pause_ms = max(rtt_ms / 2, _SHORTEST_WAIT_MS)
    flights: list[Flight] = []
    current: dict[bool, Flight] = {}
    unsent: list[Event] = []
    for event in events:
        at = event.time_us / 1000
        if event.message is None:
            flight = current.get(event.sent)
            if flight is None or at - flight.end_ms > pause_ms:
                flight = current[event.sent] = Flight(event.sent, at, at)
                flights.append(flight)
            flight.end_ms, flight.size = at, flight.size + event.bytes
            if event.sent and unsent:
                flight.messages += unsent
                unsent = []
                current.pop(False, None)
        elif event.sent:  # A message is noted before it is written, but after it is read.
            unsent.append(event)
        elif received := next((each for each in reversed(flights) if not each.sent), None):
            received.messages.append(event)
            current.pop(True, None)
    _note_split_messages([flight for flight in flights if not flight.sent])
    return flights


def _note_split_messages(flights: Sequence[Flight]) -> None:
    """What a flight is too small to hold of its first message came in the flights before it."""
    name, earlier_bytes = "", 0
    for flight in reversed(flights):
        flight.begun = name if earlier_bytes > 0 else ""
        if flight.messages:
            name = flight.messages[0].message or ""
            earlier_bytes = sum(message.bytes for message in flight.messages)
        earlier_bytes -= flight.size
        flight.continues = earlier_bytes > 0
