"""The two ends of a cell's handshakes, on any testbed's hosts."""

from crosstls.measure.endpoints.client import Sampler, start_client
from crosstls.measure.endpoints.credentials import HOST_NAME, Credentials, Identity
from crosstls.measure.endpoints.server import Server, start_server
from crosstls.measure.endpoints.side import Side, configure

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
