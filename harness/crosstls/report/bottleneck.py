"""Name what keeps concurrent clients from making more handshakes."""

from dataclasses import dataclass

from crosstls.results import CellResult, Host

SERVER = "server CPU"
CLIENT = "client CPU"
LINK = "link"
WAITING = "not saturated"
UNSEEN = "remote server or path"

SATURATED = 0.8
"""The share of a resource from which it counts as used up. Headers and the kernel take the rest."""


@dataclass(frozen=True)
class Cost:
    """The rate, and what one handshake takes."""

    per_second: float
    client_cpu_ms: float | None
    server_cpu_ms: float | None
    bytes_received: int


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
        return UNSEEN if cost.server_cpu_ms is None else WAITING
    if link_share > cpu_share:
        return LINK
    return SERVER if server_ms > client_ms else CLIENT
