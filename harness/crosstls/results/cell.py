"""A cell: one point of a sweep, with a value for every axis."""

import hashlib
import json
import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from crosstls.link.profile import LinkProfile

Compression = Literal["none", "zlib", "brotli", "zstd"]
ServerKind = Literal["probe", "nginx", "s_server"]
ClientKind = Literal["probe", "s_time"]
Milestone = Literal["handshake", "first-byte"]

DEFAULT_STACK = "default"
DEFAULT_DEPTH = 3


class Cell(BaseModel):
    """A new axis needs a default, so that stored cells keep their meaning and their id."""

    model_config = ConfigDict(frozen=True)

    chain: tuple[str, ...] = Field(min_length=1)
    """One algorithm for each certificate, from the root to the leaf."""
    link: LinkProfile
    group: str = "MLKEM512"
    stack: str = DEFAULT_STACK
    """The name of a set of providers and their settings."""
    send_intermediates: bool = True
    compression: Compression = "none"
    mutual: bool = False
    resumption: bool = False
    padding: int = 0
    """Bytes added to the leaf certificate."""
    clients: int = 1
    server: ServerKind = "probe"
    probe: ClientKind = "probe"
    until: Milestone = "handshake"
    """Where the clock stops: at the client's Finished, or at the reply to a request."""
    repeat: int = 0
    """Counts up when a plan names one chain again, to show how far equal cells differ."""

    @property
    def algorithm(self) -> str:
        """One name for a pure chain, and ROOT/INTERMEDIATE/LEAF for a mixed one."""
        return self.leaf if len(set(self.chain)) == 1 else "/".join(self.chain)

    @property
    def root(self) -> str:
        return self.chain[0]

    @property
    def leaf(self) -> str:
        return self.chain[-1]

    @property
    def depth(self) -> int:
        return len(self.chain)

    @property
    def setting(self) -> str:
        """The link, and the axes that are not at their defaults: `20 ms, mutual=true`."""
        axes = self.model_dump(exclude={"chain", "link"}, exclude_defaults=True)
        axes |= {"depth": self.depth} if self.depth != DEFAULT_DEPTH else {}
        changes = (
            f"{key}={str(value).lower() if isinstance(value, bool) else value}"
            for key, value in axes.items()
        )
        return ", ".join([self.link.label, *changes])

    @property
    def id(self) -> str:
        """A file name that is readable, and unique to the values of the axes."""
        axes = json.dumps(self.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
        readable = re.sub(r"[^\w.-]+", "_", f"{self.algorithm:.80}-{self.link.delay_ms:g}ms")
        return f"{readable}-{hashlib.sha256(axes.encode()).hexdigest()[:12]}"
