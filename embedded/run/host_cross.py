"""The calls of this host's libcross that `openssl` does not offer."""

import ctypes
import functools
import itertools
from collections.abc import Iterator
from typing import Any

from microcontrollers import FirmwareError

from crosstls.system.toolchain import locate

SIZES = ("public_key", "secret_key", "signature", "randomness", "digest")


class Set(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("category", ctypes.c_uint),
        *((f"{name}_bytes", ctypes.c_size_t) for name in SIZES),
    )


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(locate().build / "engines/cross/libcross.so"))
    library.cross_set_at.restype = ctypes.POINTER(Set)
    library.cross_matrix_bytes.restype = ctypes.c_size_t
    library.cross_status_text.restype = ctypes.c_char_p
    return library


def sets() -> dict[str, Set]:
    pointers = map(_library().cross_set_at, map(ctypes.c_size_t, itertools.count()))
    return {it.contents.name.decode(): it.contents for it in itertools.takewhile(bool, pointers)}


def _sized(*arguments: bytes) -> Iterator[Any]:
    for data in arguments:
        yield from (data, ctypes.c_size_t(len(data)))


def _produce(function: str, found: Set, length: int, *arguments: Any) -> bytes:
    out = ctypes.create_string_buffer(length)
    status = getattr(_library(), function)(ctypes.byref(found), out, *arguments)
    if status != 0:
        raise FirmwareError(f"{function}: {_library().cross_status_text(status).decode()}")
    return out.raw


def expand_matrix(name: str, public_key: bytes) -> bytes:
    found = sets()[name]
    length = _library().cross_matrix_bytes(ctypes.byref(found))
    return _produce("cross_expand_matrix", found, length, *_sized(public_key))


def answer(name: str, secret_key: bytes, randomness: bytes, message: bytes) -> bytes:
    """The public key, then the signature."""
    it = sets()[name]
    public_key = _produce("cross_derive_public_key", it, it.public_key_bytes, *_sized(secret_key))
    arguments = (*_sized(message, secret_key), randomness)
    return public_key + _produce("cross_sign", it, it.signature_bytes, *arguments)
