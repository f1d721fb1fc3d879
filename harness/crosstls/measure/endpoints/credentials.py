"""What each side is given of a chain."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from crosstls.measure.endpoints.side import Side
from crosstls.system.scratch import scratch_folder
from crosstls.system.testbed.local import LocalHost

HOST_NAME = "localhost"


@dataclass(frozen=True)
class Identity:
    """The certificates that a side sends, and the key of the first."""

    chain: Path
    key: Path
    secret: bytes | None = field(default=None, repr=False)
    """The key itself, where `key` only gives its file a name."""


@dataclass(frozen=True)
class Credentials:
    """A side gets a key only if it signs, and a trust file only if it verifies."""

    trust: Path | None = None
    identity: Identity | None = None
    staple: Path | None = None
    """The OCSP response that a server sends."""
    host_name: str | None = None
    """What a client asks for, where that is not `HOST_NAME`."""

    def place(self, side: Side) -> dict[str, PurePosixPath]:
        """Copy the files to `side`, and return their paths there under the probe's option names."""
        files = {"trust": self.trust} if self.trust else {}
        files |= {"staple": self.staple} if self.staple else {}
        with ExitStack() as stack:
            if identity := self.identity:
                files |= {"chain": identity.chain, "key": identity.key}
            if identity and identity.secret is not None:
                files["key"] = key = stack.enter_context(scratch_folder()) / identity.key.name
                key.touch(mode=0o600)
                key.write_bytes(identity.secret)
            folder = side.host.put(*files.values())
        return {role: folder / file.name for role, file in files.items()}


def withdraw_key(side: Side, files: Mapping[str, PurePosixPath]) -> None:
    """Once a peer has read its key, the file goes: a killed control group could not remove it.

    A container's files end with the container.
    """
    if "key" in files and isinstance(side.host, LocalHost):
        Path(files["key"]).unlink()
