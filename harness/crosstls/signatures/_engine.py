"""What the binding asks of an engine, and where an engine's shared library comes from."""

import hashlib
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import Any, Protocol, cast

from cffi import FFI

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import BUNDLED_SOURCE, SOURCE

Buffer = bytes | bytearray | memoryview


@dataclass(frozen=True)
class Message:
    data: Buffer
    context: bytes = b""
    prehashed: str | None = None
    """The hash function of which `data` is a digest."""

    def require_plain(self, name: str) -> None:
        if self.context or self.prehashed is not None:
            raise ValueError(f"{name} takes no context and no digest")


class Key(Protocol):
    def public_bytes(self) -> bytes: ...
    def private_bytes(self) -> bytes: ...
    def sign(self, message: Message, deterministic: bool) -> bytes: ...
    def verify(self, signature: bytes, message: Message) -> bool: ...


@dataclass(frozen=True)
class Scheme:
    name: str
    category: int
    """The NIST security category."""
    public_key_bytes: int
    private_key_bytes: int
    signature_bytes: int
    load_public: Callable[[Buffer], Key] = field(repr=False, compare=False)
    load_private: Callable[[Buffer | None], Key] = field(repr=False, compare=False)
    """None generates a key."""

    def __reduce__(self) -> tuple[Callable[[str], "Scheme"], tuple[str]]:
        """The loaders hold C pointers, so a copy, or another process, looks the name up."""
        from crosstls.signatures import _find

        return _find, (self.name,)


def open_library(ffi: FFI, engine: str) -> Any:
    # Keys may be collected after the result is, so the library is never unloaded.
    return ffi.dlopen(str(_shared_library(engine)), os.RTLD_NOW | os.RTLD_NODELETE)


def list_schemes(ffi: FFI, set_at: Callable[[int], Any], key: Callable[..., Key]) -> list[Scheme]:
    """`key` takes a set, the key's bytes, and `secret`."""
    return [
        Scheme(
            text(ffi, each.name),
            each.category,
            each.public_key_bytes,
            each.secret_key_bytes,
            each.signature_bytes,
            load_public=partial(key, each, secret=False),
            load_private=partial(key, each, secret=True),
        )
        for each in takewhile(bool, map(set_at, count()))
    ]


def text(ffi: FFI, pointer: Any) -> str:
    return cast(bytes, ffi.string(pointer)).decode()


def _shared_library(engine: str) -> Path:
    """The checkout's own if it is built. Otherwise the engine alone is built into the cache."""
    name = f"lib{engine}.so"
    built = Path(os.environ.get("CROSSTLS_BUILD") or SOURCE / "build", "engines", engine, name)
    if SOURCE != BUNDLED_SOURCE and built.exists():
        return built
    digest = hashlib.sha256(repr([platform.machine(), os.environ.get("CC")]).encode())
    for file in sorted((SOURCE / "engines").rglob("*")):
        digest.update(hashlib.sha256(file.read_bytes()).digest() if file.is_file() else b"")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "crosstls")
    library = cache / f"{digest.hexdigest()[:16]}-{name}"
    if not library.exists():
        import ninja

        cache.mkdir(parents=True, exist_ok=True)
        # Processes that race each build their own, and the rename is atomic.
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            generator = ("-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja.BIN_DIR}/ninja")
            _cmake(f"-S{SOURCE}/engines", f"-DENGINES={engine}", f"-B{folder}", *generator)
            _cmake("--build", folder, "--target", f"{engine}_shared")
            Path(folder, engine, name).resolve().replace(library)
    return library


def _cmake(*arguments: str) -> None:
    command = [sys.executable, "-m", "cmake", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        output = (done.stdout + done.stderr)[-2000:]
        raise CrosstlsError(f"cannot build the engine, which needs a C compiler:\n{output}")
