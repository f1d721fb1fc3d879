"""The one way to read a user's text file, and the one way to write a file."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crosstls.base.errors import CrosstlsError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the C sources, scripts and data here.
BUNDLED_SOURCE = PACKAGE / "_source"
SOURCE = BUNDLED_SOURCE if BUNDLED_SOURCE.is_dir() else PACKAGE.parents[1]
UNFINISHED = ".writing"
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "cp1252"),
)


def checkout_build() -> Path:
    return Path(os.environ.get("CROSSTLS_BUILD") or SOURCE / "build")


def expand_home(typed: str) -> Path:
    """A `~name` of nobody stays as it is, and is then reported as a missing file."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def has_files(folder: Path) -> bool:
    return any(not each.name.endswith((UNFINISHED, "lost+found")) for each in folder.iterdir())


def read_bytes(path: Path, most_mib: int, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read((most_mib << 20) + 1)
    except OSError as error:
        raise CrosstlsError(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > most_mib << 20:
        raise CrosstlsError(f"{path} is larger than {most_mib} MiB, too large for {what}")
    return raw


def decode(raw: bytes) -> tuple[str, str]:
    """The text and its encoding: Unicode in any form, or else Western European."""
    import chardet  # It loads slowly, and few callers of this module need it.

    found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS)["encoding"]
    return raw.decode(encoding := found or "utf-8", "replace"), encoding.lower()


def write_file(path: Path, content: bytes) -> Path:
    """Replace `path` in one step, once the bytes are on the disk."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}{UNFINISHED}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        raise CrosstlsError(f"cannot write {path}: {error.strerror}") from error
    return path


@contextmanager
def lock_folder(folder: Path, mode: int) -> Iterator[None]:
    """The kernel drops the lock when the process ends, so none is ever stale."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)
