"""Name what keeps concurrent clients from making more handshakes."""

from dataclasses import dataclass

from crosstls.results import CellResult, Host
from crosstls.results.link import LinkProfile, flight_limits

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


@dataclass(frozen=True)
class Cost:
    """The rate, and what one handshake takes."""

    per_second: float
    client_cpu_ms: float | None
    server_cpu_ms: float | None
    bytes_received: int
    median_ms: float

    def busy_ms(self, link: LinkProfile) -> float:
        """How long it occupies the CPUs and the link."""
        sending_ms = 8000 * self.bytes_received / link.rate_bit_s if link.rate_bit_s else 0
        return (self.client_cpu_ms or 0) + (self.server_cpu_ms or 0) + sending_ms


def bottleneck(result: CellResult, host: Host, cost: Cost) -> str:
    """The busiest resource, if it is used up. Empty for a lone client, which loads nothing."""
    if result.cell.clients == 1:
        return ""
    client_ms, server_ms = cost.client_cpu_ms or 0, cost.server_cpu_ms or 0
    link_rate = result.cell.link.rate_bit_s
    link_share = 8 * cost.per_second * cost.bytes_received / link_rate if link_rate else 0
    # On one host both sides draw on the same cores, and the one that takes more is named.
    cpu_share = cost.per_second * (client_ms + server_ms) / 1000 / host.cores
    if max(link_share, cpu_share) < SATURATED:
        if cost.server_cpu_ms is None:
            return UNSEEN
        return ELSEWHERE if cost.median_ms > _QUEUEING * _alone_ms(result, cost) else WAITING
    if link_share > cpu_share:
        return LINK
    return SERVER if server_ms > client_ms else CLIENT


def _alone_ms(result: CellResult, cost: Cost) -> float:
    """About how long one handshake takes if it waits for no other."""
    cell = result.cell
    flights = len(flight_limits(cell.link, cost.bytes_received)) * (1 + cell.mutual)
    # TCP connects first. QUIC spends as much on a Retry, or at the amplification limit.
    set_up = cell.transport == "tcp" or cell.retry or cost.bytes_received > _UNVALIDATED_BYTES
    round_trips = set_up + flights + (cell.until != "handshake")
    return round_trips * (result.rtt_ms or cell.link.rtt_ms) + cost.busy_ms(cell.link)
