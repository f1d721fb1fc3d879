"""The cells that a client or server cannot make, each with the reason."""

from collections.abc import Iterator

from crosstls.measure.endpoints import nginx
from crosstls.results import Cell
from crosstls.results.link import LinkProfile

# A datagram of 1,200 bytes, behind the headers of IPv4 and UDP.
_LEAST_QUIC_MTU = 1228
_QUIC_CONGESTION_CONTROLS = ("cubic", "reno", "bbr")


def of_endpoints(cell: Cell, testbed: str) -> Iterator[str]:
    if cell.transport == "quic":
        yield from _of_quic(cell)
    elif cell.retry:
        yield "only QUIC has Retry"
    if cell.server == "s_server" and (cell.response or cell.until == "last-byte"):
        yield "s_server answers with a page of its own, not one of a chosen size"
    plain = (
        cell.clients == 1 and cell.compression == "none" and not (cell.mutual or cell.resumption)
    )
    if cell.probe == "s_time" and not (plain and cell.until == "handshake"):
        yield "s_time makes plain, full handshakes, one at a time"
    if cell.server == "s_server" and not plain:
        yield "s_server is run for plain, full handshakes, one at a time"
    if cell.server == "nginx" and testbed != "model":  # A prediction starts no server.
        if cell.compression != "none":
            yield "nginx is run without certificate compression"
        if testbed == "docker":
            yield "the Docker image has no nginx: use --testbed namespaces"
        if obstacle := nginx.obstacle(nginx.program()):
            yield obstacle


def _of_quic(cell: Cell) -> Iterator[str]:
    if cell.server != "probe" or cell.probe != "probe":
        yield "QUIC is run with the probe's own client and server"
    if cell.link.mtu < _LEAST_QUIC_MTU:
        yield f"QUIC needs an MTU of {_LEAST_QUIC_MTU} or more"
    if cell.link.initial_window != LinkProfile().initial_window:
        yield "ngtcp2's initial window is fixed at 10 datagrams"
    if cell.link.congestion_control not in _QUIC_CONGESTION_CONTROLS:
        yield f"ngtcp2's congestion controls are {', '.join(_QUIC_CONGESTION_CONTROLS)}"
