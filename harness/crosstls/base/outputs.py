"""Put a command's files into a folder that may hold the user's own."""

import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import write_file

FORMAT = 1


@contextmanager
def staged(folder: Path, what: str, is_older: Callable[[Path], bool]) -> Iterator[Path]:
    """Yield a folder to write into. Its files then go into `folder`, all or none.

    A hidden list keeps their digests, so the next `what` replaces or removes only those that are
    still as they were written. `is_older` knows a folder from before there were such lists.
    """
    listing = folder / f".crosstls-{what}.json"
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch)
        made = sorted(path for path in Path(scratch).rglob("*") if path.is_file())
        files = {str(path.relative_to(scratch)): path for path in made}
        ours = _unchanged(folder, listing)
        if listing.exists() or not is_older(folder):
            for name, path in files.items():
                there = folder / name
                if name not in ours and there.exists() and _digest(there) != _digest(path):
                    raise CrosstlsError(
                        f"{there} is not from an earlier {what}, or was changed since; move it "
                        "away, or choose another folder with --out"
                    )
        for name, path in files.items():
            write_file(folder / name, path.read_bytes())
        for name in ours - files.keys():
            (folder / name).unlink()
        digests = {name: _digest(path) for name, path in files.items()}
        write_file(listing, json.dumps({"format": FORMAT, "files": digests}, indent=1).encode())


def starts_with(path: Path, heading: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(heading)) == heading.encode()


def _unchanged(folder: Path, listing: Path) -> set[str]:
    try:
        digests = dict(json.loads(listing.read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()
    return {
        name
        for name, digest in digests.items()
        if (folder / name).resolve().is_relative_to(folder.resolve())
        and _digest(folder / name) == digest
    }


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
