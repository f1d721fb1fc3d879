"""The server of a cell: the probe's own, nginx, or s_server."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from crosstls.measure.endpoints import nginx
from crosstls.measure.endpoints.credentials import Credentials, withdraw_key
from crosstls.measure.endpoints.options import endpoint, socket_options, tls_options
from crosstls.measure.endpoints.peer import Peer
from crosstls.measure.endpoints.side import START_TIMEOUT_S, Side
from crosstls.results import Cell


@dataclass(frozen=True)
class Server:
    port: int
    peer: Peer
    timeout: float
    providers: dict[str, Any] = field(default_factory=dict)
    """Who has `signed` and `verified`, as of the last `cpu_us`. Only our own server tells."""

    def cpu_us(self) -> int:
        """The CPU time so far. Raises `ProbeError` if the server is no longer running."""
        self.peer.send("cpu")
        reply = self.peer.receive(self.timeout)
        self.providers.update(reply.get("providers", {}))
        return int(reply["cpu_us"])


@contextmanager
def start_server(
    side: Side, cell: Cell, credentials: Credentials, *, port: int, timeout: float
) -> Iterator[Server]:
    """Listen on the host's address. Only the probe's own server can pick a port, given 0."""
    side = side.with_leaves(cell.leaf)
    files = credentials.place(side)
    address = side.host.address
    socket = socket_options(address, port, timeout)
    listen = endpoint(address, port)
    match cell.server:
        case "probe":
            arguments = ["server", *socket, *tls_options(cell, files), *side.provider_options()]
            arguments += [f"--response={cell.response}", *(["--retry"] if cell.retry else [])]
        case "nginx":
            side = side.with_long_chains() if cell.mutual else side
            arguments = ["supervise", *socket, "--", *nginx.command(side, cell, files, listen)]
        case "s_server":
            arguments = ["supervise", *socket, "--", *_s_server(cell, files, listen)]
    with side.probe("server", arguments, cell.transport) as peer:
        port = peer.receive(START_TIMEOUT_S + timeout)["port"]
        withdraw_key(side, files)
        yield Server(port, peer, timeout)


def _s_server(cell: Cell, files: Mapping[str, PurePosixPath], listen: str) -> list[str]:
    # -cert reads only the leaf. -cert_chain would repeat it, so the chain is built from the file.
    chain = str(files["chain"])
    return [
        *("openssl", "s_server", "-accept", listen, "-www", "-quiet", "-tls1_3"),
        *("-groups", cell.group, "-cert", chain, "-key", str(files["key"])),
        *("-CAfile", chain, "-no-CApath", "-no-CAstore"),
    ]
