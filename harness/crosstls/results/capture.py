"""One handshake of a cell, kept whole."""

from pydantic import BaseModel, ConfigDict


class Capture(BaseModel):
    model_config = ConfigDict(frozen=True)

    pcap: str
    """In Base64."""
    key_log: str
