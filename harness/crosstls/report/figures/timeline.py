"""One captured handshake: each flight, what it carries, and each wait."""

import textwrap
from collections import Counter

from matplotlib.patches import Patch

from crosstls.report import style
from crosstls.report.figures import dots
from crosstls.report.figures.sheet import Sheet, text_width
from crosstls.report.flights import first_limit, server_flight
from crosstls.report.rows import Row
from crosstls.report.trace import Flight, flights_of
from crosstls.report.wording import significant
from crosstls.results.capture import Capture

_MOST_FLIGHTS = 40
_DATAGRAM = 1200
_LABEL_CHARACTERS = 62
_WAIT_COLOUR = "#c3cad3"
_COLOURS = {True: style.colour(1), False: style.colour(0)}


def draw(name: str, label: str, row: Row, capture: Capture) -> Sheet:
    sheet = Sheet.about(name, f"One handshake: {label}", [row], estimates=False)
    flights = flights_of(capture.events, row.round_trip_ms)
    if row.cell.transport == "quic":
        flights = [each for each in flights if not _only_acknowledges(each)]
        sheet.notes.append("Datagrams that only acknowledge are left out.")
    limit, size = first_limit(row), server_flight(row)
    if limit and size and size > limit.size:
        sheet.notes.append(
            f"The server has {size:,} bytes to send, and must wait after at most "
            f"{limit.size:,}: that is {limit.name}."
        )
    if len(flights) > _MOST_FLIGHTS:
        sheet.notes.append(f"Shows the first {_MOST_FLIGHTS} of {len(flights)} flights.")
        flights = flights[:_MOST_FLIGHTS]
    plot = sheet.figure.subplots()
    span = max((flight.end_ms for flight in flights), default=0) or 1
    quiet_since = 0.0
    for line, flight in enumerate(flights):
        length = max(flight.end_ms - flight.start_ms, span / 150)
        if (wait := flight.start_ms - quiet_since) > 0:
            plot.barh(line, wait, 0.22, left=quiet_since, color=_WAIT_COLOUR)
            connecting = line == 0 and row.cell.transport == "tcp"
            text = _wait(flight, wait, row.round_trip_ms, connecting)
            tip = (flight.start_ms + length, line)
            plot.annotate(text, tip, (5, 0), textcoords="offset points", va="center", size=8)
        plot.barh(line, length, 0.6, left=flight.start_ms, color=_COLOURS[flight.sent])
        quiet_since = max(quiet_since, flight.end_ms)
    labels = [textwrap.fill(_contents(flight), _LABEL_CHARACTERS) for flight in flights] or [""]
    dots.stripe(plot, labels)
    plot.set(xlim=(0, span * 1.55), xlabel="Milliseconds since the client began to connect")
    sheet.notes.append("Times are the client's: when it wrote a flight, and when it read one.")
    if capture.packets_missed:
        sheet.notes.append(f"The pcap file lacks up to {capture.packets_missed:,} packets.")
    legend = [
        Patch(color=_COLOURS[True], label="→ from the client"),
        Patch(color=_COLOURS[False], label="← from the server"),
        Patch(color=_WAIT_COLOUR, label="wait"),
    ]
    lines = [label.splitlines() or [""] for label in labels]
    width = text_width([line for own in lines for line in own]) + 6.5
    height = 0.7 + len(labels) * (0.14 + 0.15 * max(map(len, lines)))
    return sheet.finish(width, height, legend)


def _only_acknowledges(flight: Flight) -> bool:
    """A client pads one datagram of acknowledgements. Anything longer holds data."""
    most = 2 * _DATAGRAM if flight.sent else _DATAGRAM
    return not (flight.messages or flight.begun) and flight.size < most


def _contents(flight: Flight) -> str:
    sizes: Counter[str] = Counter()
    for message in flight.messages:
        sizes[message.message or ""] += message.bytes
    parts = [f"{name}\xa0({size:,})" for name, size in sizes.items()]
    if flight.continues and parts:
        parts[0] = f"the rest of {parts[0]}"
    if flight.begun:
        parts.append(f"part of {flight.begun}")
    arrow = "→" if flight.sent else "←"
    return f"{arrow} {flight.size:,} B: {', '.join(parts) or 'no whole message'}"


def _wait(flight: Flight, wait_ms: float, rtt_ms: float, connecting: bool) -> str:
    time = f"{significant(wait_ms)} ms"
    if flight.sent and not connecting:
        return f"after {time} at the client"
    trips = f" ({wait_ms / rtt_ms:.1f} RTT)" if rtt_ms >= 1 else ""
    return f"after {time}{trips}{' to connect' if connecting else ''}"
