"""The two ends of a cell's handshakes, on any testbed's hosts."""

from crosstls.endpoints.client import Sampler, start_client
from crosstls.endpoints.credentials import HOST_NAME, Credentials, Identity
from crosstls.endpoints.server import Server, start_server
from crosstls.endpoints.side import Side, configure

__all__ = [
    "HOST_NAME",
    "Credentials",
    "Identity",
    "Sampler",
    "Server",
    "Side",
    "configure",
    "start_client",
    "start_server",
]
