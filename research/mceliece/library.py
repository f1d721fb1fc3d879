"""The engine on the host, through the copy of crosstls/engine.h that is built for it alone."""

import ctypes
import functools
import os
from collections.abc import Callable
from ctypes import byref, c_bool, c_char, c_char_p, c_size_t, c_uint, c_void_p

from crosstls.system.toolchain import locate

ROWS = (348864, 460896, 6688128, 6960119, 8192128)
SETS = tuple(f"mceliece{row}{variant}" for row in ROWS for variant in ("", "f"))
Random = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)


class EngineError(Exception):
    pass


class Set(ctypes.Structure):
    _fields_ = (
        ("name", c_char * 80),
        ("engine", c_char_p),
        *((name, c_uint) for name in ("kind", "category", "standing", "features")),
        ("public_key_bytes", c_size_t),
        ("secret_key_bytes", c_size_t),
        ("other_sizes", c_size_t * 4),
        ("ciphertext_bytes", c_size_t),
        ("shared_secret_bytes", c_size_t),
        ("operations", c_void_p),
        ("parameters", c_void_p),
    )


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(locate().build / "research/mceliece/libmceliece.so"))
    loaded.engine_status_text.restype = c_char_p
    loaded.engine_key_public.restype = c_void_p
    return loaded


def check(status: int) -> None:
    if status != 0:
        raise EngineError(library().engine_status_text(status).decode())


class Key:
    """`form` is seed, secret or public. `draw` gives the randomness of encapsulations."""

    def __init__(
        self, name: str, form: str, data: bytes, draw: Callable[[int], bytes] = os.urandom
    ) -> None:
        self.handle, self.set, self.free = c_void_p(), Set(), library().engine_key_free
        self.random = Random(lambda _, to, length: bool(ctypes.memmove(to, draw(length), length)))
        options = (c_void_p * 17)(None, ctypes.cast(self.random, c_void_p))
        check(library().engine_set_named(byref(self.set), name.encode(), None))
        load = getattr(library(), f"engine_key_from_{form}")
        check(load(byref(self.handle), byref(self.set), data, c_size_t(len(data)), options))

    def __del__(self) -> None:
        self.free(self.handle)

    def public(self) -> bytes:
        address = library().engine_key_public(self.handle, None)
        return ctypes.string_at(address, self.set.public_key_bytes)

    def secret(self) -> bytes:
        secret_key = ctypes.create_string_buffer(self.set.secret_key_bytes)
        check(library().engine_key_export(self.handle, secret_key))
        return secret_key.raw

    def encapsulate(self) -> tuple[bytes, bytes]:
        ciphertext = ctypes.create_string_buffer(self.set.ciphertext_bytes)
        shared = ctypes.create_string_buffer(self.set.shared_secret_bytes)
        check(library().engine_encapsulate(self.handle, ciphertext, shared))
        return ciphertext.raw, shared.raw

    def decapsulate(self, ciphertext: bytes) -> bytes:
        shared = ctypes.create_string_buffer(self.set.shared_secret_bytes)
        length = c_size_t(len(ciphertext))
        check(library().engine_decapsulate(self.handle, shared, ciphertext, length))
        return shared.raw
