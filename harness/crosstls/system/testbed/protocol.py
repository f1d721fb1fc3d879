"""What the harness needs from a place where a client and a server can run."""

import subprocess
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath
from typing import Literal, Protocol

from crosstls.base.errors import CrosstlsError
from crosstls.results.link import LinkProfile
from crosstls.results.model import Emulation

# "none" is a link with no delay, loss or rate limit, and so with nothing to emulate.
LinkKind = Literal["netem", "delayline", "none"]


class TestbedError(CrosstlsError):
    """The testbed cannot do what was asked. The message names the cause and the way out."""


class Host(Protocol):
    """One end of a link. Its PATH has `openssl`, with the provider active, and `crosstls-*`."""

    @property
    def address(self) -> str:
        """The IPv4 address at which the other end reaches this one."""

    def put(self, *files: Path) -> PurePosixPath:
        """Copy `files`, with their names and modes, into a new folder there, and return it."""

    def start(
        self, command: Sequence[str], environment: Mapping[str, str] | None = None
    ) -> AbstractContextManager[subprocess.Popen[str]]:
        """Run `command` there, with text pipes on all three streams and `environment` added.

        Leaving the `with` block ends the process and its children.
        """


class Link(Protocol):
    """A server and a client, and the shaped path between them."""

    @property
    def kind(self) -> LinkKind:
        """What does the shaping."""

    @property
    def server(self) -> Host:
        """The end that listens."""

    @property
    def client(self) -> Host:
        """The end that connects."""

    def measure_rtt(self) -> float:
        """The median round-trip time right now, in milliseconds."""

    def check(self) -> None:
        """Raise `TestbedError` if the delay line has ended or stopped."""

    def emulation(self) -> Emulation | None:
        """What the delay line has done since the last call. netem keeps no such record."""


class Testbed(Protocol):
    """A source of links. Each has hosts of its own, so several can be open at once."""

    @property
    def name(self) -> str:
        """How results name this testbed."""

    def check(self) -> LinkKind:
        """Say what would shape a link here, or raise `TestbedError` if none can be made."""

    def link(self, profile: LinkProfile, seed: int = 0) -> AbstractContextManager[Link]:
        """Make a link. Leaving the `with` block removes its hosts, processes and files.

        `seed` drives the delay line's jitter and loss.
        """
