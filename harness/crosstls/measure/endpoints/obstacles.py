"""The cells that a client or server cannot make, each with the reason."""

from collections.abc import Iterator

from crosstls.measure.endpoints import nginx
from crosstls.results import Cell


def of_endpoints(cell: Cell, testbed: str) -> Iterator[str]:
    plain = (
        cell.clients == 1 and cell.compression == "none" and not (cell.mutual or cell.resumption)
    )
    if cell.probe == "s_time" and not (plain and cell.until == "handshake"):
        yield "s_time makes plain, full handshakes, one at a time"
    if cell.server == "s_server" and not plain:
        yield "s_server is run for plain, full handshakes, one at a time"
    if cell.server == "nginx":
        if cell.compression != "none":
            yield "nginx is run without certificate compression"
        if testbed == "docker":
            yield "the Docker image has no nginx: use --testbed namespaces"
        if obstacle := nginx.obstacle(nginx.program()):
            yield obstacle
