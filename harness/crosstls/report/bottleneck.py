"""Where a cell's time goes: round trips, or what keeps concurrent clients from doing more."""

from crosstls.report.rows import Row
from crosstls.results.link import flight_limits
from crosstls.stats import value_of

SERVER = "server CPU"
CLIENT = "client CPU"
LINK = "link"
WAITING = "not saturated"
ELSEWHERE = "emulator or other load"
UNSEEN = "remote server or path"

SATURATED = 0.7
"""The share from which a resource is used up. Headers, kernel and emulator take the rest."""
_QUEUEING = 2  # Handshakes are queueing when they take this many times as long as one alone.
_UNVALIDATED_BYTES = 3 * 2 * 1200  # What a QUIC server may answer to two Initial packets.


def bottleneck(row: Row) -> str:
    """The busiest resource, if it is used up. Empty for a lone client, which loads nothing."""
    if row.cell.clients == 1:
        return ""
    client_ms, server_ms, sending_ms = _busy_ms(row)
    link_share = row.rate.value * sending_ms / 1000
    # On one host both sides draw on the same cores, and the one that takes more is named.
    cpu_share = row.rate.value * (client_ms + server_ms) / 1000 / row.host.cores
    if max(link_share, cpu_share) < SATURATED:
        if row.stats.server_cpu_ms is None:
            return UNSEEN
        queues = row.stats.samples and row.samples.median_ms.value > _QUEUEING * _alone_ms(row)
        return ELSEWHERE if queues else WAITING
    if link_share > cpu_share:
        return LINK
    return SERVER if server_ms > client_ms else CLIENT


def round_trips(row: Row) -> float | None:
    """The median in measured round trips, unless work or queueing could pass for half of one."""
    if not row.rtt_ms or row.cell.clients * sum(_busy_ms(row)) > row.rtt_ms / 2:
        return None
    return row.samples.median_ms.value / row.rtt_ms


def _busy_ms(row: Row) -> tuple[float, float, float]:
    """How long one handshake occupies the client's CPU, the server's, and the link."""
    stats, rate = row.stats, row.cell.link.rate_bit_s
    sending_ms = 8000 * stats.samples.bytes_received / rate if rate and stats.samples else 0
    return value_of(stats.client_cpu_ms) or 0, value_of(stats.server_cpu_ms) or 0, sending_ms


def _alone_ms(row: Row) -> float:
    """About how long one handshake takes if it waits for no other."""
    cell, received = row.cell, row.samples.bytes_received
    flights = len(flight_limits(cell.link, received)) * (1 + cell.mutual)
    # TCP connects first. QUIC spends as much on a Retry, or at the amplification limit.
    set_up = cell.transport == "tcp" or cell.retry or received > _UNVALIDATED_BYTES
    trips = set_up + flights + (cell.until != "handshake")
    return trips * row.round_trip_ms + sum(_busy_ms(row))
