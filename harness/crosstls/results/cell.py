"""A cell: one point of a sweep. Each axis is declared here, and nowhere else."""

import hashlib
import json
import re
from pathlib import PurePath
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from crosstls.base.quantities import Bytes, Choice, Count
from crosstls.base.spelling import fold
from crosstls.results.axis import Axis, axes_of
from crosstls.results.link import LinkProfile

Compression = Literal["none", "zlib", "brotli", "zstd"]
ServerKind = Literal["probe", "nginx", "s_server"]
ClientKind = Literal["probe", "s_time"]
Milestone = Literal["handshake", "first-byte", "last-byte"]
Transport = Literal["tcp", "quic"]

CERTIFICATE_PROFILES = ("bare", "webpki", "raw-key", "mtc", "mtc-landmark")
DEFAULT_STACK = "default"
DEFAULT_DEPTH = 3

_CARRIED: dict[str, Any] = {"usual": True, "carried": True}
_ISSUED: dict[str, Any] = {"usual": True, "concerns": "certificates"}
_CLIENT: dict[str, Any] = {"usual": True, "concerns": "client"}


def _clients(count: int) -> str:
    return f"{count} client{'s' if count > 1 else ''}"


def _until(milestone: str) -> str:
    return f"to {milestone.replace('-', ' ')}"


def _certificates(profile: str) -> str:
    if profile in ("mtc", "mtc-landmark"):
        return f"{profile} (imitation)"
    return profile if profile in CERTIFICATE_PROFILES else f"like {PurePath(profile).name}"


def _profile_or_file(value: object) -> object:
    """`WebPKI` and `raw_key` are profiles. Whatever has a dot or a slash is a file."""
    if not isinstance(value, str) or re.search(r"[./]", value):
        return value
    return {fold(profile): profile for profile in CERTIFICATE_PROFILES}.get(fold(value), value)


def _server(sweep: Any) -> ServerKind:
    return "s_server" if sweep.probe == "s_time" else "probe"


def _milestone(sweep: Any) -> Milestone:
    """Mutual TLS must wait for a reply, so by default the cells beside it do too."""
    if any(sweep.response):
        return "last-byte"
    return "first-byte" if any(sweep.mutual) else "handshake"


class Cell(BaseModel):
    """A new axis needs a default, so that stored cells keep their meaning and their id."""

    model_config = ConfigDict(frozen=True)

    chain: tuple[str, ...] = Field(min_length=1, max_length=10)
    """One algorithm for each certificate, from the root to the leaf."""
    link: LinkProfile
    group: Annotated[str, Axis(help="Key-exchange groups.", key="groups", nesting=10)] = "MLKEM512"
    stack: Annotated[str, Axis(concerns="certificates")] = DEFAULT_STACK
    """The name of a set of providers and their settings."""
    send_intermediates: Annotated[
        bool, Axis("no intermediate", "false sends the leaf alone.", **_CARRIED, nesting=2)
    ] = True
    compression: Annotated[
        Choice[Compression],
        Axis("{} compression", "none, zlib, brotli or zstd.", **_CARRIED, nesting=3),
    ] = "none"
    mutual: Annotated[
        bool,
        Axis("mutual TLS", "true for mutual TLS.", **_CARRIED, concerns="certificates", nesting=5),
    ] = False
    resumption: Annotated[
        bool, Axis("resumed", "true resumes every handshake.", **_CARRIED, nesting=4)
    ] = False
    padding: Annotated[
        Bytes,
        Field(ge=0, le=8_000_000),
        Axis("{:,} B padding", "Bytes added to the leaf.", **_ISSUED, nesting=1),
    ] = 0
    clients: Annotated[
        Count,
        Field(ge=1, le=256),
        Axis(_clients, "Concurrent clients, 1 to 256.", concerns="client", nesting=6),
    ] = 1
    server: Annotated[
        Choice[ServerKind],
        Axis("{} server", "probe, nginx or s_server.", implied=_server, nesting=8),
    ] = "probe"
    probe: Annotated[
        Choice[ClientKind],
        Axis("{} client", "probe, or s_time as in the paper.", concerns="client", single=True),
    ] = "probe"
    until: Annotated[
        Choice[Milestone],
        Axis(_until, "Where the clock stops.", **_CLIENT, implied=_milestone, nesting=7),
    ] = "handshake"
    response: Annotated[
        Bytes,
        Field(ge=0, le=100_000_000),
        Axis("{:,} B reply", "Bytes of the reply, such as 50kB.", usual=True),
    ] = 0
    certificates: Annotated[
        str,
        Field(min_length=1, max_length=4096),
        BeforeValidator(_profile_or_file),
        Axis(_certificates, "bare, webpki, raw-key, mtc, mtc-landmark, or a PEM chain.", **_ISSUED),
    ] = "bare"
    staple: Annotated[bool, Axis("OCSP staple", "true staples an OCSP response.", **_ISSUED)] = (
        False
    )
    transport: Annotated[Choice[Transport], Axis(str.upper, "tcp or quic.", usual=True)] = "tcp"
    retry: Annotated[bool, Axis("Retry", "true makes QUIC send a Retry.", usual=True)] = False
    repeat: Annotated[int, Axis(lambda n: f"#{n + 1}", **_CLIENT)] = 0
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


AXES = axes_of(Cell)
