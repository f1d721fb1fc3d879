"""What the harness needs from a place where a client and a server can run."""

import subprocess
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath
from typing import Protocol

from crosstls.base.errors import CrosstlsError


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
