"""The engine on the host, through the copy of crosstls/engine.h that is built for it alone."""

import functools
import os
from collections.abc import Callable
from typing import Any

from crosstls.engines.library import ffi
from crosstls.system.toolchain import locate

ROWS = (348864, 460896, 6688128, 6960119, 8192128)
SETS = tuple(f"mceliece{row}{variant}" for row in ROWS for variant in ("", "f"))


class EngineError(Exception):
    pass


@functools.cache
def library() -> Any:
    # Keys may be collected after the result is, so the library is never unloaded.
    path = locate().build / "research/mceliece/libmceliece.so"
    return ffi.dlopen(str(path), os.RTLD_NOW | os.RTLD_NODELETE)


def check(status: int) -> None:
    if status != 0:
        raise EngineError(os.fsdecode(ffi.string(library().engine_status_text(status))))


class Key:
    """`form` is seed, secret or public. `draw` gives the randomness of encapsulations."""

    def __init__(
        self, name: str, form: str, data: bytes, draw: Callable[[int], bytes] = os.urandom
    ) -> None:
        @ffi.callback("bool(void *, uint8_t *, size_t)")
        def fill(_: object, memory: Any, length: int) -> bool:
            ffi.memmove(memory, draw(length), length)
            return True

        self.name, self._fill = name, fill
        self.set: Any = ffi.new("engine_set *")
        made, options = ffi.new("engine_key **"), ffi.new("engine_options *", {"random": fill})
        check(library().engine_set_named(self.set, name.encode(), ffi.NULL))
        load = getattr(library(), f"engine_key_from_{form}")
        check(load(made, self.set, data, len(data), options))
        self._key = ffi.gc(made[0], library().engine_key_free)

    def public(self) -> bytes:
        address = library().engine_key_public(self._key, ffi.NULL)
        return ffi.buffer(address, self.set.public_key_bytes)[:]

    def secret(self) -> bytes:
        secret_key = ffi.new("uint8_t[]", self.set.secret_key_bytes)
        check(library().engine_key_export(self._key, secret_key))
        return bytes(secret_key)

    def encapsulate(self) -> tuple[bytes, bytes]:
        ciphertext = ffi.new("uint8_t[]", self.set.ciphertext_bytes)
        shared = ffi.new("uint8_t[]", self.set.shared_secret_bytes)
        check(library().engine_encapsulate(self._key, ciphertext, shared))
        return bytes(ciphertext), bytes(shared)

    def decapsulate(self, ciphertext: bytes) -> bytes:
        shared = ffi.new("uint8_t[]", self.set.shared_secret_bytes)
        check(library().engine_decapsulate(self._key, shared, ciphertext, len(ciphertext)))
        return bytes(shared)
