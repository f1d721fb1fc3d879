"""What each side is given of a chain."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from crosstls.measure.endpoints.side import Side

HOST_NAME = "localhost"


@dataclass(frozen=True)
class Identity:
    """The certificates that a side sends, and the key of the first."""

    chain: Path
    key: Path


@dataclass(frozen=True)
class Credentials:
    """A side gets a key only if it signs, and a trust file only if it verifies."""

    trust: Path | None = None
    identity: Identity | None = None

    def place(self, side: Side) -> dict[str, PurePosixPath]:
        """Copy the files to `side`, and return their paths there under the probe's option names."""
        files = {"trust": self.trust} if self.trust else {}
        if self.identity:
            files |= {"chain": self.identity.chain, "key": self.identity.key}
        folder = side.host.put(*files.values())
        return {role: folder / file.name for role, file in files.items()}
