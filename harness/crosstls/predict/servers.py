"""What a server program adds to the messages that libssl exchanges in memory."""

from dataclasses import replace
from typing import NamedTuple

from crosstls.predict.flights import Flights, Message
from crosstls.results import Cell

# nginx leaves libssl's count of tickets alone: two after a full handshake, and one after a resumed
# one. With `ssl_session_tickets off` they are still sent, but only name a session.
_SESSION_ID_TICKET = Message("NewSessionTicket", 3, 57, 0, 0)
_NGINX_TICKET_BYTES = 265
# Its headers without a body, and for a file of under ten bytes.
_NGINX_EMPTY_REPLY, _NGINX_FILE_REPLY = 142, 234


class _Overhead(NamedTuple):
    """The CPU time that the kernel and the program take, beside libssl's part in the handshake."""

    full_us: float
    resumed_us: float
    kilobyte_us: float


# Fitted to saturated servers on a host where the yardstick took as long as below.
_OVERHEADS = {
    ("tcp", "probe"): _Overhead(80, 80, 0.8),
    ("tcp", "nginx"): _Overhead(150, 105, 0.95),
    ("quic", "probe"): _Overhead(190, 170, 4.7),
}
# This message takes one step of the key schedule to make, whatever the algorithms.
_YARDSTICK, _YARDSTICK_US = "EncryptedExtensions", 17
_COLD_CACHES = 1.1  # Connections that take turns push each other out.


def as_served(cell: Cell, flights: Flights) -> Flights:
    if cell.server != "nginx":
        return flights
    tickets = [replace(m, bytes=_NGINX_TICKET_BYTES) for m in flights.messages if m.flight == 3]
    return replace(
        flights,
        messages=(
            *(each for each in flights.messages if each.flight != 3),
            *(tickets if cell.resumption else [_SESSION_ID_TICKET] * 2),
        ),
        empty_reply_bytes=_NGINX_FILE_REPLY if cell.response else _NGINX_EMPTY_REPLY,
    )


def server_cpu_ms(cell: Cell, flights: Flights) -> float:
    """For one connection with its reply, on a busy server that is as fast as this host."""
    overhead = _OVERHEADS[cell.transport, cell.server]
    yardstick_us = next(each.make_us for each in flights.messages if each.name == _YARDSTICK)
    kilobytes = (sum(each.bytes for each in flights.messages) + cell.response) / 1000
    fixed_us = overhead.resumed_us if cell.resumption else overhead.full_us
    around_us = (fixed_us + overhead.kilobyte_us * kilobytes) * yardstick_us / _YARDSTICK_US
    return (_COLD_CACHES * flights.server_us + around_us) / 1000
