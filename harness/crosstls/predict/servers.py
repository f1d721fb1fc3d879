"""What a server program adds to the messages that libssl exchanges in memory."""

from dataclasses import replace

from crosstls.predict.flights import Flights, Message
from crosstls.results import Cell

# nginx leaves libssl's count of tickets alone: two after a full handshake, and one after a resumed
# one. With `ssl_session_tickets off` they are still sent, but only name a session.
_SESSION_ID_TICKET = Message("NewSessionTicket", 3, 57, 0, 0)
_NGINX_TICKET_BYTES = 265
# Its headers without a body, and for a file of under ten bytes.
_NGINX_EMPTY_REPLY, _NGINX_FILE_REPLY = 142, 234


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
    return flights.server_us / 1000
