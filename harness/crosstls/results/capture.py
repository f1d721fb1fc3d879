"""One handshake of a cell, kept whole."""

import base64

from pydantic import BaseModel, ConfigDict, Field, field_validator


class Event(BaseModel):
    """Something that the client sent, or had received whole."""

    model_config = ConfigDict(frozen=True)

    time_us: int = Field(ge=0, lt=2**53)
    """Since the connection began."""
    sent: bool
    bytes: int = Field(ge=0, lt=2**53)
    message: str | None = Field(default=None, max_length=100)
    """A TLS message, "Retry", "request" or "reply". None is one read or write of the socket."""


class Capture(BaseModel):
    model_config = ConfigDict(frozen=True)

    pcap: str
    """In Base64."""
    key_log: str
    events: tuple[Event, ...] = ()
    packets_missed: int = Field(default=0, ge=0)
    """Those at the end that the capture had no room for."""

    @field_validator("pcap")
    @classmethod
    def _is_base64(cls, text: str) -> str:
        base64.b64decode(text, validate=True)
        return text
